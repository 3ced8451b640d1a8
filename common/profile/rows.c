/* Adding the rows of a table of stacks, functions or calls to a profile. */
#include "profile/rows.h"

#include "base/diag.h"
#include "base/limits.h"

void profile_refuse(struct profile *profile, const char *format, ...)
{
    struct buffer reason = {0};
    va_list arguments;

    va_start(arguments, format);
    put_vformat(&reason, format, arguments);
    va_end(arguments);
    if (!profile->is_refused && !profile->request.is_optional)
        diag_error("%s: %s", profile->operand.name, buffer_string(&reason));
    profile->is_refused = true;
    buffer_free(&reason);
}

static struct function_columns find_function(const struct header *header, const char *name,
                                             const char *signature, const char *file)
{
    return (struct function_columns){header_column(header, name), header_column(header, signature),
                                     header_column(header, file), NO_COLUMN};
}

void profile_find_columns(struct profile *profile, const struct header *header, struct span source)
{
    const char *cost = profile->costs[FUNCTION_PART];

    profile->table.inclusive = header_inclusive(header, cost ? cost : profile->request.cost);
    profile->table.stack = header_column(header, "stack");
    profile->table.line = header_column(header, "line");
    profile->table.count = header_column(header, "calls");
    profile->table.recursive_count = header_column(header, "recursive_calls");
    if (profile->table.part == CALL_PART) {
        profile->table.ends[0] = find_function(header, "caller", "caller_signature", "caller_file");
        profile->table.ends[1] = find_function(header, "callee", "callee_signature", "callee_file");
        if (profile->request.wants_objects) {
            profile->table.ends[0].object = header_column(header, "caller_object");
            profile->table.ends[1].object = header_column(header, "callee_object");
        }
    } else {
        profile->table.ends[0] = find_function(header, "function", "signature", "file");
        if (profile->request.wants_objects)
            profile->table.ends[0].object = header_column(header, "object");
        /* Only gprof numbers cycles, and it measures no call. */
        profile->has_estimated_calls |= header_has(header, "cycle");
        sum_rules_begin_total(&profile->rules, header, profile->table.self, source);
    }
}

static void multiply_by_ten(struct profile *profile, int64_t *costs, size_t count)
{
    profile->graph.has_overflowed |= !counts_multiply(costs, count, 1, 0, 10);
}

void profile_rescale(struct profile *profile, int scale)
{
    for (; profile->measure.scale < scale; profile->measure.scale++) {
        multiply_by_ten(profile, profile->stacks.costs, profile->stacks.nodes.count);
        multiply_by_ten(profile, profile->calls.call_costs, profile->calls.arcs.count);
        multiply_by_ten(profile, profile->named_lines.counts, tally_size(&profile->named_lines));
        multiply_by_ten(profile, profile->graph.function_costs.counts,
                        profile->graph.function_count * profile->graph.function_costs.width);
    }
}

/* All costs have the scale of the finest that was read, so add each before taking the next. */
static int64_t cost_at(struct profile *profile, const struct cell *cells, int column)
{
    struct decimal number = column == NO_COLUMN ? (struct decimal){0} : cell_number(&cells[column]);

    profile_rescale(profile, number.scale);
    profile->graph.has_overflowed |= !decimal_widen(&number, profile->measure.scale);
    return number.units;
}

/* Returns whether the cell holds one. */
static bool add_cost(struct profile *profile, int64_t *sum, const struct cell *cells, int column)
{
    const int64_t cost = cost_at(profile, cells, column);

    callgraph_add(&profile->graph, sum, &cost);
    return column != NO_COLUMN && cells[column].kind == CELL_NUMBER;
}

static struct known_count count_at(const struct cell *cells, int column)
{
    if (column == NO_COLUMN || cells[column].kind != CELL_NUMBER || cells[column].number.scale)
        return (struct known_count){0};
    return (struct known_count){cells[column].number.units, true};
}

static uint32_t text_at(struct profile *profile, const struct cell *cells, int column)
{
    const struct span text = cell_text_at(cells, column);

    return text.size ? names_add(&profile->texts, text) : 0;
}

static struct function_key key_at(struct profile *profile, const struct cell *cells, size_t end)
{
    const struct function_columns *columns = &profile->table.ends[end];
    struct function_key key = {.name = text_at(profile, cells, columns->name)};

    if (!key.name)
        key.name = names_add(&profile->texts, SPAN(UNKNOWN_NAME));
    key.signature = text_at(profile, cells, columns->signature);
    key.file = text_at(profile, cells, columns->file);
    key.object = text_at(profile, cells, columns->object);
    return key;
}

static void add_stack(struct profile *profile, const struct cell *cells)
{
    const struct source *source = profile->table.source;
    struct stacks *stacks = &profile->stacks;
    const uint32_t node =
        stacks_push_next(stacks, STACKS_ROOT, cell_text_at(cells, profile->table.stack),
                         source ? source->overlap : (struct stack_overlap){0});

    if (source && stacks_last_depth(stacks) > LIMIT_FRAMES)
        input_error(source->in, BEYOND_FRAME_LIMIT);
    else
        add_cost(profile, stacks_costs(stacks, node), cells, profile->table.self);
}

static bool is_left_out(const struct profile *profile)
{
    return profile->table.source && !profile->table.source->is_chosen;
}

/* Inclusive costs that do not add are left for the calls to tell. */
static void add_function(struct profile *profile, const struct cell *cells,
                         const struct cell *unrenamed)
{
    struct callgraph *graph = &profile->graph;
    const struct function_key key = key_at(profile, cells, 0);
    const uint32_t count = graph->function_count;

    if (is_whole_cycle(profile_text(profile, key.name)))
        return;

    const uint32_t id = callgraph_list(graph, key);
    struct function *function = &graph->functions[id];
    const bool is_first = id == count;

    RESERVE(profile->provenances, profile->provenance_capacity, id + 1U);
    if (is_first)
        profile->provenances[id] = NO_PROVENANCE;
    add_cost(profile, callgraph_self(graph, id), cells, profile->table.self);
    function->has_inclusive =
        sum_rules_admit_inclusive(&profile->rules, &profile->provenances[id], is_first,
                                  unrenamed) &&
        (is_first || function->has_inclusive) &&
        add_cost(profile, callgraph_inclusive(graph, id), cells, profile->table.inclusive);
    function->is_left_out = is_left_out(profile) && (is_first || function->is_left_out);
}

static void add_line(struct profile *profile, const struct cell *cells)
{
    const struct function_key key = key_at(profile, cells, 0);
    const struct known_count number = count_at(cells, profile->table.line);
    const struct source_line line = {key.name, NO_ID, key.file, (uint32_t)number.value};

    if (number.is_known && key.file)
        add_cost(profile,
                 tally_counts(&profile->named_lines, tally_entry(&profile->named_lines, KEY(line))),
                 cells, profile->table.self);
}

static void add_call(struct profile *profile, const struct cell *cells)
{
    struct callgraph *calls = &profile->calls;
    const size_t count = calls->arcs.count;
    const uint32_t caller = callgraph_list(calls, key_at(profile, cells, 0));
    const uint32_t arc =
        callgraph_arc(calls, caller, callgraph_list(calls, key_at(profile, cells, 1)));
    struct call *call = &calls->calls[arc];

    call->has_costs =
        add_cost(profile, callgraph_call_costs(calls, arc), cells, profile->table.inclusive) &&
        (arc == count || call->has_costs);
    call->is_left_out = is_left_out(profile) && (arc == count || call->is_left_out);
    callgraph_count(calls, &call->count, count_at(cells, profile->table.count));
    callgraph_count(calls, &call->recursive_count, count_at(cells, profile->table.recursive_count));
}

static bool may_add(struct profile *profile, const struct cell *cells)
{
    const enum objection objection = sum_rules_admit(&profile->rules, &profile->provenance, cells);

    if (objection)
        profile_refuse(profile, "%s; %s", objection_text(objection), objection_advice(objection));
    return !profile->is_refused;
}

void profile_add_row(struct profile *profile, const struct cell *cells,
                     const struct cell *unrenamed)
{
    if (profile->table.part == CALL_PART)
        add_call(profile, cells);
    else if (profile->table.part == LINE_PART)
        add_line(profile, cells);
    else if (profile->table.part == FUNCTION_PART && may_add(profile, cells))
        add_function(profile, cells, unrenamed);
    else if (profile->table.part == STACK_PART && !is_left_out(profile) && may_add(profile, cells))
        add_stack(profile, cells);
}
