#include "analysis/flow.h"

int64_t deal(struct dealer *dealer, int64_t weight)
{
    const int64_t before = dealer->dealt;

    dealer->weight_dealt += weight;
    if (dealer->amount == dealer->weight)
        dealer->dealt = dealer->weight_dealt;
    else if (dealer->weight_dealt == dealer->weight)
        dealer->dealt = dealer->amount;
    else
        dealer->dealt = (int64_t)((long double)dealer->amount * (long double)dealer->weight_dealt /
                                      (long double)dealer->weight +
                                  0.5L);
    return dealer->dealt - before;
}

/* Returns how many calls each edge stands for, which the caller frees. */
static int64_t *join_calls(struct flow *flow, const struct profile *profile)
{
    const struct callgraph *graph = &profile->graph;
    int64_t *counts = ecalloc(graph->arcs.count, sizeof *counts);

    flow->amounts = ecalloc(graph->arcs.count, sizeof *flow->amounts);
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        if (callgraph_recurses(graph, arc))
            continue;

        const struct pair ends = graph->arcs.items[arc];
        const size_t count = flow->edges.count;
        const uint32_t edge = pairs_add(&flow->edges, graph->cycles.of_node[ends.first],
                                        graph->cycles.of_node[ends.second]);
        struct amount *amount = &flow->amounts[edge];

        count_add(&amount->cost, *callgraph_call_costs(graph, arc));
        amount->is_proven = (edge == count || amount->is_proven) && graph->calls[arc].has_costs &&
                            !profile->has_estimated_calls;
        const int64_t calls = call_count(&graph->calls[arc]).value;
        counts[edge] += calls < 1 ? 1 : calls < INT32_MAX ? calls : INT32_MAX;
    }
    return counts;
}

/*
 * The calls into a node keep their costs if it has that much. Otherwise, and where they are
 * guesses, they share what it has; by their counts, if they have no costs.
 */
static void share_among_callers(struct flow *flow, uint32_t id, const int64_t *counts)
{
    struct flow_node *node = &flow->nodes[id];
    const uint32_t *edges = list_of(&flow->by_callee, id), count = list_size(&flow->by_callee, id);
    int64_t cost = 0, calls = 0;
    bool are_proven = true, fit = true;

    for (uint32_t i = 0; i < count; i++) {
        fit = fit && count_add(&cost, flow->amounts[edges[i]].cost);
        calls += counts[edges[i]];
        are_proven &= flow->amounts[edges[i]].is_proven;
    }
    if (are_proven && fit && cost <= node->total.cost) {
        node->entering = (struct amount){node->total.cost - cost, node->total.is_proven};
        return;
    }

    const bool goes_by_cost = cost && fit;
    struct dealer dealer = {node->total.cost, .weight = goes_by_cost ? cost : calls};

    node->entering.is_proven = true;
    for (uint32_t i = 0; i < count; i++) {
        struct amount *amount = &flow->amounts[edges[i]];

        *amount =
            (struct amount){deal(&dealer, goes_by_cost ? amount->cost : counts[edges[i]]), false};
    }
}

void flow_open(struct flow *flow, const struct profile *profile)
{
    const struct callgraph *graph = &profile->graph;

    *flow = (struct flow){graph->cycles.count,
                          .nodes = ecalloc(graph->cycles.count, sizeof(struct flow_node))};

    int64_t *counts = join_calls(flow, profile);

    flow->by_caller = arcs_by_caller(flow->count, flow->edges.items, flow->edges.count);
    flow->by_callee = arcs_by_callee(flow->count, flow->edges.items, flow->edges.count);
    for (uint32_t function = 0; function < graph->function_count; function++)
        flow->nodes[graph->cycles.of_node[function]].own += profile->own_costs[function];
    for (uint32_t id = 0; id < flow->count; id++) {
        struct flow_node *node = &flow->nodes[id];

        node->total = (struct amount){node->own, true};
        for (uint32_t i = 0; i < list_size(&flow->by_caller, id); i++) {
            const struct amount *call = &flow->amounts[list_of(&flow->by_caller, id)[i]];

            node->total.cost += call->cost;
            node->total.is_proven &= call->is_proven;
        }
        share_among_callers(flow, id, counts);
    }
    free(counts);
}

void flow_close(struct flow *flow)
{
    free(flow->nodes);
    free(flow->amounts);
    pairs_free(&flow->edges);
    lists_free(&flow->by_caller);
    lists_free(&flow->by_callee);
}
