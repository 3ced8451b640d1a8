/* Chooses the tables that make the profile. rows.c adds their rows, and finish.c joins them. */
#include "profile/profile.h"

#include "profile/load/table_kind.h"
#include "profile/rows.h"

/* PART_COUNT for a table that is of no use. */
static enum profile_part part_of(const struct profile *profile, const struct header *header)
{
    const enum table_kind kind = table_subject(header);

    if (kind == TABLE_STACKS)
        return STACK_PART;
    if (profile->request.need == NEEDS_STACKS || kind == TABLE_TREE || kind == TABLE_EVENTS)
        return PART_COUNT;
    if (kind == TABLE_CALLS)
        return CALL_PART;
    if (kind == TABLE_LINES && profile->operand.labels[FUNCTION_PART].size &&
        profile->request.wants_locations && header_has(header, "file function"))
        return LINE_PART;
    return header_has(header, "function") ? FUNCTION_PART : PART_COUNT;
}

static int choose_cost(struct profile *profile, enum profile_part part, const struct header *header)
{
    char **chosen = &profile->costs[part];
    const bool is_silent = part == LINE_PART || profile->is_refused || profile->request.is_optional;
    const int cost = table_cost(header, *chosen ? *chosen : profile->request.cost,
                                is_silent ? NULL : profile->operand.name);

    profile->is_refused |= cost == NO_COLUMN && part != LINE_PART;
    if (cost != NO_COLUMN && !*chosen)
        *chosen = span_duplicate(span_of(header->columns[cost].name));
    return cost;
}

bool profile_begin_table(struct profile *profile, const struct header *header, struct span source)
{
    const enum profile_part part = part_of(profile, header);

    profile->operand.has_tables = true;
    if (part == PART_COUNT ||
        !is_first_view(&profile->operand.labels[part], header,
                       profile->request.is_optional ? NULL : profile->operand.name))
        return false;
    profile->is_seen[part] = true;
    profile->table.part = part;
    profile->table.self = part == CALL_PART ? NO_COLUMN : choose_cost(profile, part, header);
    if (part != CALL_PART && profile->table.self == NO_COLUMN)
        return false;
    profile_find_columns(profile, header, source);
    return true;
}

/* Another table of the same input may have the column, and then the loader is content. */
static bool escapes_where(const struct source *source, const struct header *header)
{
    const struct condition *where = source->command->settings->filter.conditions;

    while (where && header_column(header, where->column) != NO_COLUMN)
        where = where->next;
    return where && !source->probe.reader;
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct profile *profile = (struct profile *)sink;

    profile->table.source = source;
    profile->has_unfiltered_stacks |= header_has(header, "stack") && escapes_where(source, header);
    return profile_begin_table(profile, header, source->in->source);
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    profile_add_row((struct profile *)sink, cells, unrenamed);
}

struct profile_request profile_request_for(const struct command *command, enum profile_need need)
{
    const struct settings *settings = command->settings;

    return (struct profile_request){
        command_value_or_null(command, "cost"), need,
        .selection = {settings->stacks.focus, settings->filter.match, settings->filter.exclude},
        .max_depth = settings->stacks.max_depth, .hides = settings->stacks.hide != NULL};
}

void profile_open(struct profile *profile, struct profile_request request)
{
    *profile = (struct profile){{begin, add, .takes_all_rows = true},
                                request,
                                .lines.width = 1,
                                .named_lines.width = 1,
                                .provenance = NO_PROVENANCE,
                                .operand.name = "a table"};
    facts_open(&profile->facts);
    names_add(&profile->texts, SPAN(""));
    stacks_open(&profile->stacks, 1);
    callgraph_open(&profile->graph, 1);
    callgraph_open(&profile->calls, 1);
}

void profile_close(struct profile *profile)
{
    facts_close(&profile->facts);
    names_free(&profile->texts);
    stacks_close(&profile->stacks);
    callgraph_close(&profile->graph);
    callgraph_close(&profile->calls);
    tally_free(&profile->lines);
    tally_free(&profile->named_lines);
    sum_rules_free(&profile->rules);
    free(profile->own_costs);
    free(profile->provenances);
    for (size_t part = 0; part < PART_COUNT; part++) {
        free(profile->costs[part]);
        buffer_free(&profile->operand.labels[part]);
    }
}

/* A reader's own calls may have counts, but only stacks can lose a frame. */
static bool prefers_calls(const struct profile *profile, const struct source *source)
{
    return !source_provides(source, PROVIDES_STACKS) ||
           (source_provides(source, MAY_LACK_STACKS) && !is_about_frames(&profile->request));
}

/* A condition of --where may hold for stacks only as they are, and for no other view. */
static struct question question_for_stacks(const struct profile_request *request,
                                           const struct source *source)
{
    struct question question = {"stacks", .late = "match exclude"};

    if (command_has(source->command, "where"))
        return question;
    if (request->wants_locations && source_provides(source, PROVIDES_LINES))
        question.options[0] = "locations";
    else if (request->wants_qualifiers && source_takes(source, "qualified"))
        question.options[1] = "qualified";
    else if (request->function_sink && source_provides(source, PROVIDES_LINES | PROVIDES_CALLS))
        question =
            (struct question){"stacks,functions", .is_optional = true, .late = question.late};
    return question;
}

/* Without views if the reader has nothing that will do. */
static struct question question_for(const struct profile *profile, const struct source *source)
{
    const enum profile_need need = profile->request.need;
    const bool is_graph = need != NEEDS_STACKS && source_provides(source, PROVIDES_CALLS);
    const bool wants_lines =
        profile->request.wants_locations && source_provides(source, PROVIDES_LINES);

    if (is_graph && need == NEEDS_GRAPH && prefers_calls(profile, source))
        return (struct question){wants_lines ? "functions,calls,lines" : "functions,calls",
                                 .is_optional = wants_lines, .late = "match exclude where"};
    if (is_graph && need != NEEDS_GRAPH && !source_provides(source, PROVIDES_STACKS))
        return (struct question){"functions,calls", .late = "match exclude where"};
    if (is_graph && need != NEEDS_GRAPH && source_provides(source, MAY_LACK_STACKS))
        return (struct question){"stacks,functions,calls,meta", .is_optional = true,
                                 .late = "match exclude"};
    if (source->probe.reader && !source_provides(source, PROVIDES_STACKS))
        return (struct question){0};
    return question_for_stacks(&profile->request, source);
}

static void end_operand(struct profile *profile, const struct source *source)
{
    struct buffer *labels = profile->operand.labels;
    const bool has_costs = labels[STACK_PART].size || labels[FUNCTION_PART].size;

    if (profile->operand.has_tables && !has_costs && !labels[CALL_PART].size)
        profile_refuse(profile, profile->request.need != NEEDS_STACKS
                                    ? "no table of functions, calls or stacks"
                                : source->probe.reader
                                    ? "the profile has no stacks; " HOW_TO_ESTIMATE
                                    : "no table has a stack column; " HOW_TO_ESTIMATE);
    for (size_t part = 0; part < PART_COUNT; part++) {
        profile->is_missed[part] |= has_costs && !labels[part].size;
        labels[part].size = 0;
    }
    profile->operand.has_tables = false;
}

void profile_load(struct profile *profile, struct source *source, const char *operand)
{
    if (!source_open(source, operand))
        return;

    struct question question = question_for(profile, source);

    question.options[2] = profile->request.wants_objects ? "call-objects" : NULL;

    profile->operand.name = source->probe.path;
    profile->has_locations |= question.options[0] != NULL;
    profile->has_qualifiers |= question.options[1] != NULL;
    if (profile->request.need >= NEEDS_CALLERS)
        source_mark_applied(source, "hide");
    if (question.views)
        source_read(source, question,
                    (struct row_sink *const[]){&profile->sink, &profile->facts.sink,
                                               profile->request.function_sink, NULL});
    else
        profile_refuse(profile, "%s records no stacks; %s", source->probe.reader->subject,
                       source_provides(source, PROVIDES_CALLS) ? HOW_TO_ESTIMATE : HOW_TO_RECORD);
    end_operand(profile, source);
    profile->operand.name = operand;
    source_close(source);
}

void profile_load_all(struct profile *profile, struct source *source)
{
    const struct command *command = source->command;

    for (size_t i = 0; i == 0 || i < command->operand_count; i++)
        profile_load(profile, source, command->operands[i]);
    profile->is_filtered |=
        filter_on_names(&source->on_functions) || source->on_functions.conditions;
}
