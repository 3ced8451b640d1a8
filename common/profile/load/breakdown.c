#include "profile/load/breakdown.h"

#include "base/diag.h"
#include "profile/load/table_kind.h"
#include "text/lex.h"

/* Addresses move from build to build, so functions that have no other name make one row. */
static struct span pool_unnamed(struct span name)
{
    struct span rest = name;
    uint64_t address;

    return lex_address(&rest, &address) && rest.size == 0 ? SPAN(UNKNOWN_NAME) : name;
}

void breakdown_terms_open(struct breakdown_terms *terms, const char *cost, const char *by)
{
    *terms = (struct breakdown_terms){.has_cost = cost != NULL, .has_by = by != NULL};
    put_string(&terms->cost, cost ? cost : "");
    put_string(&terms->by, by ? by : "");
    stacks_open(&terms->stacks, 1);
    terms->stacks.rename = pool_unnamed;
}

void breakdown_terms_of(struct breakdown_terms *terms, const struct command *command)
{
    breakdown_terms_open(terms, command_value_or_null(command, "cost"),
                         command_value_or_null(command, "by"));
}

void breakdown_terms_close(struct breakdown_terms *terms)
{
    buffer_free(&terms->cost);
    buffer_free(&terms->by);
    stacks_close(&terms->stacks);
    buffer_free(&terms->stack);
}

/* The view that has these labels. */
static const char *view_for(struct span by, const struct source *source)
{
    while (by.size) {
        const struct span label = lex_until(&by, ',');

        if (span_is(label, "stack"))
            return "stacks";
        if (span_starts(label, "caller") || span_starts(label, "callee"))
            return "calls";
        if (span_is(label, "line") && source_provides(source, PROVIDES_LINES))
            return "lines";
    }
    return "functions";
}

struct question breakdown_question(struct breakdown_terms *terms, const struct source *source,
                                   struct buffer *storage)
{
    const struct command *command = source->command;
    const struct span cost = buffer_span(&terms->cost);
    const char *by = command_has(command, "by") ? buffer_string(&terms->by) : "function";
    struct question question = {view_for(buffer_span(&terms->by), source), .more_views = "meta"};
    const struct span view =
        span_of(source_hands_on(source, "view") ? command_value(command, "view") : question.views);

    /* A reader that sums its rows has these only on request. */
    if (is_one_of(view, "functions lines") &&
        (span_starts(cost, "incl_") || span_is(cost, "calls"))) {
        question.options[0] = "inclusive";
    } else if (span_is(view, "functions") ? !terms->is_by_home
                                          : span_is(view, "lines") && command_has(command, "by")) {
        put_format(storage, "by=%s", by);
        question.options[0] = buffer_string(storage);
    }
    return question;
}

static void settle_terms(struct breakdown_terms *terms, const struct header *header)
{
    if (!terms->has_cost)
        put_string(&terms->cost, header->columns[header_main_cost(header)].name);
    if (!terms->has_by && header_has(header, "function"))
        put_string(&terms->by, "function");
    else if (!terms->has_by && header_has(header, "stack"))
        put_string(&terms->by, "stack");
    else if (!terms->has_by && header_has(header, "caller callee"))
        put_string(&terms->by, "caller,callee");
    else if (!terms->has_by)
        put_columns(&terms->by, header, ",", is_lasting_label);
    terms->has_cost = terms->has_by = true;
}

/* The other costs are left out, so that they cannot overflow or be refused. */
static void project(struct breakdown *breakdown, const struct header *header, int cost)
{
    struct header *own = &breakdown->header;

    header_free(own);
    breakdown->places = erealloc(breakdown->places, header->count + 1, sizeof(int));
    breakdown->cells = erealloc(breakdown->cells, 2 * (header->count + 1), sizeof(struct cell));
    breakdown->places[0] = cost;
    header_add(own, span_of(header->columns[cost].name));
    for (int i = 0; i < (int)header->count; i++) {
        const struct column *column = &header->columns[i];

        if (i == cost || (holds_numbers(column) &&
                          !list_has(buffer_string(&breakdown->terms->by), column->name)))
            continue;
        breakdown->places[own->count] = i;
        header_add_label(own, span_of(column->name));
    }
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct breakdown *breakdown = (struct breakdown *)sink;
    struct breakdown_terms *terms = breakdown->terms;

    if (breakdown->has_failed || table_kind(header) == TABLE_META ||
        (terms->is_optional && !(header_has(header, buffer_string(&terms->cost)) &&
                                 header_has(header, buffer_string(&terms->by)))) ||
        !is_first_view(&breakdown->labels, header, source->probe.reader ? NULL : breakdown->name))
        return false;
    if (!terms->has_by && command_lists(source->command, "view", "lines")) {
        put_string(&terms->by, "function,file,line");
        terms->has_by = true;
    }
    settle_terms(terms, header);
    breakdown->source = source;
    breakdown->has_homes =
        table_kind(header) == TABLE_FUNCTIONS && header_has(header, "file object");
    breakdown->source_column = header_column(header, "source");
    breakdown->snapshot_column = header_column(header, "snapshot");
    breakdown->costs.size = 0;
    put_columns(&breakdown->costs, header, ", ", holds_numbers);

    const int cost = header_cost(header, buffer_string(&terms->cost));

    breakdown->has_failed = true;
    if (breakdown->snapshot != UNKNOWN && breakdown->snapshot_column == NO_COLUMN) {
        usage_error("%s: in a table, --snapshot A,B needs two numbers and a snapshot column",
                    source->probe.path);
    } else if (cost == NO_COLUMN || !holds_numbers(&header->columns[cost])) {
        diag_error("%s: no cost %s to compare; it has %s", breakdown->name,
                   buffer_string(&terms->cost),
                   breakdown->costs.size ? buffer_string(&breakdown->costs) : "none");
    } else if (list_has(buffer_string(&terms->by), header->columns[cost].name)) {
        usage_error("--by: %s is the cost that is compared", header->columns[cost].name);
    } else {
        project(breakdown, header, cost);
        if (!breakdown->group)
            breakdown->group = group_open(buffer_string(&terms->by));
        breakdown->has_failed =
            !group_begin_table(breakdown->group, &breakdown->header, source->in);
    }
    return !breakdown->has_failed;
}

static struct cell stack_number(struct breakdown *breakdown, const struct cell *stack)
{
    return cell_count(stacks_push_next(&breakdown->terms->stacks, STACKS_ROOT,
                                       cell_text_at(stack, 0), breakdown->source->overlap));
}

void breakdown_spell_stacks(const struct breakdown *breakdown, struct cell *labels)
{
    const int column = header_column(group_header(breakdown->group), "stack");
    struct breakdown_terms *terms = breakdown->terms;

    if (column == NO_COLUMN)
        return;
    terms->stack.size = 0;
    put_stack_of(&terms->stack, &terms->stacks, (uint32_t)labels[column - 1].number.units);
    labels[column - 1] = cell_stack(buffer_span(&terms->stack));
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct breakdown *breakdown = (struct breakdown *)sink;
    const struct header *header = &breakdown->header;
    struct cell *const named = breakdown->cells, *const given = named + header->count;
    const struct cell snapshot = cell_count(breakdown->snapshot);

    if (breakdown->has_failed || (breakdown->snapshot != UNKNOWN &&
                                  cell_compare(&cells[breakdown->snapshot_column], &snapshot) != 0))
        return;
    note_source(&breakdown->sources, cells, breakdown->source_column);
    for (size_t i = 0; i < header->count; i++) {
        named[i] = cells[breakdown->places[i]];
        given[i] = unrenamed[breakdown->places[i]];
        if (header->columns[i].meaning == MEANS_STACK)
            named[i] = stack_number(breakdown, &named[i]);
        else if (named[i].kind == CELL_TEXT && header->columns[i].meaning == MEANS_FUNCTION)
            named[i].text = pool_unnamed(named[i].text);
    }
    breakdown->has_failed = !group_add(breakdown->group, named, given);
    if (breakdown->has_failed && header_has(header, "benchmark"))
        diag_error("try --by function,benchmark, or pick one with --where benchmark=RE or FILE#N");
}

void breakdown_open(struct breakdown *breakdown, struct breakdown_terms *terms, const char *name)
{
    *breakdown = (struct breakdown){{begin, .add = add}, terms, name, .snapshot = UNKNOWN};
}

void breakdown_close(struct breakdown *breakdown)
{
    if (breakdown->group)
        group_close(breakdown->group);
    buffer_free(&breakdown->costs);
    buffer_free(&breakdown->labels);
    names_free(&breakdown->sources);
    header_free(&breakdown->header);
    free(breakdown->places);
    free(breakdown->cells);
}
