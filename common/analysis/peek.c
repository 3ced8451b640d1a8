#include "analysis/peek.h"

static void add_row(struct peek *peek, struct peek_row row)
{
    RESERVE(peek->rows, peek->capacity, peek->count + 1);
    peek->rows[peek->count++] = row;
}

static int compare_rows(const void *left, const void *right)
{
    const struct peek_row *a = left, *b = right;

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

void peek_at(struct peek *peek, uint32_t function, double min_share)
{
    const struct callgraph *graph = &peek->profile->graph;
    const double smallest =
        (double)count_magnitude(*callgraph_weight(graph, function)) * min_share / 100;

    if (!peek->callers.starts) {
        peek->callers = arcs_by_callee(graph->function_count, graph->arcs.items, graph->arcs.count);
        peek->callees = arcs_by_caller(graph->function_count, graph->arcs.items, graph->arcs.count);
    }
    peek->count = 0;
    add_calls(peek, function, AS_CALLER, smallest);
    add_row(peek, (struct peek_row){AS_SELF, function, *callgraph_self(graph, function),
                                    graph->functions[function].is_listed,
                                    .calls = graph->functions[function].calls});
    add_calls(peek, function, AS_CALLEE, smallest);
}

void peek_free(struct peek *peek)
{
    free(peek->rows);
    lists_free(&peek->callers);
    lists_free(&peek->callees);
}
