#include "analysis/peek.h"

static void add_row(struct peek *peek, struct peek_row row)
{
    RESERVE(peek->rows, peek->capacity, peek->count + 1);
    peek->rows[peek->count++] = row;
}

static int compare_rows(const void *left, const void *right)
{
    const struct peek_row *a = left, *b = right;

    if (a->role != b->role)
        return a->role < b->role ? -1 : 1;
    if (a->cost != b->cost)
        return count_magnitude(a->cost) > count_magnitude(b->cost) ? -1 : 1;
    return (a->function > b->function) - (a->function < b->function);
}

static void add_calls(struct peek *peek, uint32_t function, enum peek_role role, double smallest)
{
    const struct callgraph *graph = &peek->profile->graph;
    const struct lists *arcs = role == AS_CALLER ? &peek->callers : &peek->callees;
    const size_t first = peek->count;
    struct peek_row other = {role, NO_ID, .is_estimated = peek->profile->has_estimated_calls};

    for (uint32_t i = 0; i < list_size(arcs, function); i++) {
        const uint32_t arc = list_of(arcs, function)[i];
        const struct pair ends = graph->arcs.items[arc];
        const struct peek_row row = {role,
                                     role == AS_CALLER ? ends.first : ends.second,
                                     *callgraph_call_costs(graph, arc),
                                     graph->calls[arc].has_costs,
                                     other.is_estimated,
                                     call_count(&graph->calls[arc])};

        if (!row.has_cost || (double)count_magnitude(row.cost) >= smallest) {
            add_row(peek, row);
        } else {
            other.has_cost = count_add(&other.cost, row.cost);
            other.calls.is_known =
                row.calls.is_known && count_add(&other.calls.value, row.calls.value);
        }
    }
    if (peek->count > first)
        qsort(peek->rows + first, peek->count - first, sizeof *peek->rows, compare_rows);
    if (other.has_cost)
        add_row(peek, other);
}

static void start(struct peek *peek)
{
    const struct callgraph *graph = &peek->profile->graph;

    if (!peek->callers.starts) {
        peek->callers = arcs_by_callee(graph->function_count, graph->arcs.items, graph->arcs.count);
        peek->callees = arcs_by_caller(graph->function_count, graph->arcs.items, graph->arcs.count);
    }
    peek->count = 0;
}

static void add_self(struct peek *peek, uint32_t function)
{
    const struct callgraph *graph = &peek->profile->graph;

    add_row(peek, (struct peek_row){AS_SELF, function, *callgraph_self(graph, function),
                                    graph->functions[function].is_listed,
                                    .calls = graph->functions[function].calls});
}

void peek_at(struct peek *peek, uint32_t function, double min_share)
{
    const double smallest =
        (double)count_magnitude(*callgraph_weight(&peek->profile->graph, function)) * min_share /
        100;

    start(peek);
    add_calls(peek, function, AS_CALLER, smallest);
    add_self(peek, function);
    add_calls(peek, function, AS_CALLEE, smallest);
}

/* Drops the calls within the cycle, and adds up those with the same other end. */
static void merge_calls(struct peek *peek, uint32_t cycle)
{
    struct pairs ends = {0};

    for (size_t i = 0; i < peek->count; i++) {
        const struct peek_row row = peek->rows[i];
        const size_t count = ends.count;

        if (row.role != AS_SELF && peek->profile->graph.cycles.of_node[row.function] == cycle)
            continue;

        struct peek_row *sum = &peek->rows[pairs_add(&ends, row.role, row.function)];

        if (ends.count > count) {
            *sum = row;
        } else {
            sum->has_cost &= row.has_cost && count_add(&sum->cost, row.cost);
            sum->calls.is_known &=
                row.calls.is_known && count_add(&sum->calls.value, row.calls.value);
        }
    }
    peek->count = ends.count;
    pairs_free(&ends);
}

void peek_at_cycle(struct peek *peek, uint32_t function)
{
    const struct components *cycles = &peek->profile->graph.cycles;
    const uint32_t cycle = cycles->of_node[function];

    start(peek);
    for (uint32_t i = 0; i < list_size(&cycles->members, cycle); i++) {
        const uint32_t member = list_of(&cycles->members, cycle)[i];

        add_calls(peek, member, AS_CALLER, 0);
        add_self(peek, member);
        add_calls(peek, member, AS_CALLEE, 0);
    }
    merge_calls(peek, cycle);
    qsort(peek->rows, peek->count, sizeof *peek->rows, compare_rows);
}

void peek_free(struct peek *peek)
{
    free(peek->rows);
    lists_free(&peek->callers);
    lists_free(&peek->callees);
}
