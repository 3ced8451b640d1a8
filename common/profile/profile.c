/* Which tables of which operands make the profile. rows.c adds their rows. */
#include "profile/profile.h"

#include "base/diag.h"
#include "base/limits.h"
#include "profile/rows.h"
#include "profile/table_kind.h"

#define HOW_TO_RECORD                                                                              \
    "stacks are never guessed from a call graph. Try --to dot or --to callgrind, or record them, " \
    "as valgrind --tool=callgrind --separate-callers=100 does"

/* PART_COUNT for a table that is of no use. */
static enum profile_part part_of(const struct profile *profile, const struct header *header)
{
    const enum table_kind kind = table_subject(header);

    if (kind == TABLE_STACKS)
        return STACK_PART;
    if (!profile->request.wants_graph || kind == TABLE_TREE || kind == TABLE_EVENTS)
        return PART_COUNT;
    if (kind == TABLE_CALLS)
        return CALL_PART;
    return header_has(header, "function") ? FUNCTION_PART : PART_COUNT;
}

static bool adds(const struct column *column)
{
    return column->role == ROLE_COST;
}

static int choose_cost(struct profile *profile, enum profile_part part, const struct header *header)
{
    char **chosen = &profile->costs[part];
    const char *name = *chosen ? *chosen : profile->request.cost;
    const int cost = name ? header_column(header, name) : header_main_cost(header);
    struct buffer costs = {0};

    if (cost != NO_COLUMN && adds(&header->columns[cost])) {
        if (!*chosen)
            *chosen = span_duplicate(span_of(header->columns[cost].name));
        return cost;
    }
    put_columns(&costs, header, ", ", adds);
    profile_refuse(profile, "no cost %s that adds up; --cost can be %s",
                   name ? name : header->columns[cost].name,
                   costs.size ? buffer_string(&costs) : "nothing");
    buffer_free(&costs);
    return NO_COLUMN;
}

bool profile_begin_table(struct profile *profile, const struct header *header, struct span source)
{
    const enum profile_part part = part_of(profile, header);

    profile->operand.has_tables = true;
    if (part == PART_COUNT ||
        !is_first_view(&profile->operand.labels[part], header, profile->operand.name))
        return false;
    profile->is_seen[part] = true;
    profile->table.part = part;
    profile->table.self = part == CALL_PART ? NO_COLUMN : choose_cost(profile, part, header);
    if (part != CALL_PART && profile->table.self == NO_COLUMN)
        return false;
    profile_find_columns(profile, header, source);
    return true;
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct profile *profile = (struct profile *)sink;

    profile->table.in = source->in;
    if (!profile_begin_table(profile, header, source->in->source))
        return false;
    /* Those of functions that only share a new name may overlap; the calls will tell. */
    if (profile->table.part == FUNCTION_PART && !source->probe.reader &&
        renamer_is_active(&source->renamer))
        profile->table.inclusive = NO_COLUMN;
    return true;
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    (void)unrenamed;
    profile_add_row((struct profile *)sink, cells);
}

void profile_open(struct profile *profile, struct profile_request request)
{
    *profile = (struct profile){
        {begin, add}, request, .provenance = NO_PROVENANCE, .operand.name = "a table"};
    names_add(&profile->texts, SPAN(""));
    stacks_open(&profile->stacks, 1);
    callgraph_open(&profile->graph, 1);
    callgraph_open(&profile->calls, 1);
}

void profile_close(struct profile *profile)
{
    names_free(&profile->texts);
    stacks_close(&profile->stacks);
    callgraph_close(&profile->graph);
    callgraph_close(&profile->calls);
    sum_rules_free(&profile->rules);
    for (size_t part = 0; part < PART_COUNT; part++) {
        free(profile->costs[part]);
        buffer_free(&profile->operand.labels[part]);
    }
}

/* A reader's own calls have counts, but only stacks can hide a frame. NULL if neither will do. */
static const char *views_for(const struct profile *profile, const struct source *source)
{
    const bool has_stacks = !source->probe.reader || source_provides(source, PROVIDES_STACKS);

    if (profile->request.wants_graph && source_provides(source, PROVIDES_CALLS) &&
        !(has_stacks && source->command->settings->stacks.hide))
        return "functions,calls";
    return has_stacks ? "stacks" : NULL;
}

static void end_operand(struct profile *profile)
{
    struct buffer *labels = profile->operand.labels;
    const bool has_costs = labels[STACK_PART].size || labels[FUNCTION_PART].size;

    if (profile->operand.has_tables && !has_costs && !labels[CALL_PART].size)
        profile_refuse(profile, profile->request.wants_graph
                                    ? "no table of functions, calls or stacks"
                                    : "no table has a stack column; " HOW_TO_RECORD);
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

    const struct question question = {.views = views_for(profile, source)};

    profile->operand.name = source->probe.path;
    if (question.views)
        source_read(source, question, (struct row_sink *const[]){&profile->sink, NULL});
    else
        profile_refuse(profile, "%s records no stacks; " HOW_TO_RECORD,
                       source->probe.reader->subject);
    end_operand(profile);
    source_close(source);
}

static void link_calls(struct profile *profile)
{
    const struct callgraph *calls = &profile->calls;
    uint32_t *meant = ecalloc(calls->function_count, sizeof *meant);

    /* The file of a call may be that of inlined code. */
    for (uint32_t i = 0; i < calls->function_count; i++)
        meant[i] = callgraph_resolve(&profile->graph, calls->functions[i].key, false);
    for (uint32_t arc = 0; arc < calls->arcs.count; arc++) {
        const struct pair ends = calls->arcs.items[arc];

        callgraph_add_call(&profile->graph, (struct pair){meant[ends.first], meant[ends.second]},
                           calls, arc);
    }
    free(meant);
}

static void finish_graph(struct profile *profile)
{
    struct callgraph *graph = &profile->graph;

    if (profile->basis == STACK_PART) {
        struct call_tree tree =
            call_tree_from_stacks(&profile->stacks, &(struct stack_settings){0}, SIBLINGS_BY_NAME);

        callgraph_close(graph);
        callgraph_open(graph, 1);
        call_tree_add_to_graph(&tree, graph, &profile->texts);
        call_tree_free(&tree);
    } else {
        link_calls(profile);
    }
    callgraph_finish(graph);
}

bool profile_finish(struct profile *profile)
{
    const bool has_stacks = profile->is_seen[STACK_PART] && !profile->is_missed[STACK_PART];
    const bool has_functions =
        profile->is_seen[FUNCTION_PART] && !profile->is_missed[FUNCTION_PART];
    bool has_overflowed = profile->graph.has_overflowed || profile->calls.has_overflowed;

    if (profile->is_refused)
        return false;
    if (!has_stacks && !has_functions) {
        if (profile->is_seen[STACK_PART])
            diag_error("some inputs have only stacks, and others only functions; give them apart");
        else if (profile->is_seen[CALL_PART])
            diag_error("calls alone have no self costs; write the table with -v functions,calls");
        return false;
    }
    profile->basis =
        has_functions && (profile->is_seen[CALL_PART] || !has_stacks) ? FUNCTION_PART : STACK_PART;
    profile->measure.name = cost_name(profile->costs[profile->basis]);
    if (profile->request.wants_graph)
        finish_graph(profile);
    has_overflowed |= profile->graph.has_overflowed;
    if (has_overflowed)
        diag_error(BEYOND_COUNT_LIMIT);
    return !has_overflowed;
}
