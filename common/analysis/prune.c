#include "analysis/prune.h"

static void fold_into_other(struct pruned_graph *pruned, struct callgraph *graph, uint32_t name,
                            int64_t self)
{
    const uint32_t arc_count = (uint32_t)graph->arcs.count;
    const uint32_t other = callgraph_list(graph, (struct function_key){.name = name});

    if (!pruned->is_kept[other]) {
        graph->functions[other] =
            (struct function){.key = graph->functions[other].key, .is_listed = true};
        *callgraph_self(graph, other) = pruned->weights[other] = 0;
    }
    pruned->other = other;
    pruned->is_kept[other] = true;
    callgraph_add(graph, callgraph_self(graph, other), &self);
    callgraph_add(graph, &pruned->weights[other], &self);
    *callgraph_inclusive(graph, other) = pruned->weights[other];
    for (uint32_t arc = 0; arc < arc_count; arc++) {
        const struct pair ends = graph->arcs.items[arc];

        if (pruned->is_kept[ends.first] && !pruned->is_kept[ends.second] &&
            !graph->calls[arc].is_left_out && graph->calls[arc].has_costs)
            callgraph_add_call(graph, (struct pair){ends.first, other}, graph, arc);
    }
}

static void note_cost(struct pruned_graph *pruned, int64_t cost)
{
    if (count_magnitude(cost) > pruned->largest)
        pruned->largest = count_magnitude(cost);
}

static bool is_chosen(const struct function *function)
{
    return function->is_listed && !function->is_left_out;
}

/* A chosen call keeps both its ends. Where a filter cannot test calls, their ends decide. */
static void keep_chosen(struct callgraph *graph, bool *is_kept)
{
    bool tests_functions = false, tests_calls = false;

    for (uint32_t i = 0; i < graph->function_count; i++) {
        is_kept[i] = is_chosen(&graph->functions[i]);
        tests_functions |= graph->functions[i].is_left_out;
    }
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        tests_calls |= graph->calls[arc].is_left_out;
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        const struct pair ends = graph->arcs.items[arc];

        if (tests_functions && !tests_calls)
            graph->calls[arc].is_left_out = !is_chosen(&graph->functions[ends.first]) &&
                                            !is_chosen(&graph->functions[ends.second]);
        if (!graph->calls[arc].is_left_out)
            is_kept[ends.first] = is_kept[ends.second] = true;
    }
}

struct pruned_graph prune_graph(struct callgraph *graph, struct names *texts, int64_t whole,
                                double min_share)
{
    const uint32_t count = graph->function_count;
    struct pruned_graph pruned = {graph,
                                  texts,
                                  min_share,
                                  ecalloc(count + 1U, sizeof(int64_t)),
                                  ecalloc(count + 1U, sizeof(bool)),
                                  .whole = whole,
                                  .other = NO_ID};
    int64_t dropped = 0;

    keep_chosen(graph, pruned.is_kept);
    for (uint32_t i = 0; i < count; i++) {
        pruned.weights[i] = *callgraph_weight(graph, i);
        pruned.is_kept[i] &= (double)count_magnitude(pruned.weights[i]) >=
                             (double)count_magnitude(whole) * min_share / 100;
        if (!graph->functions[i].is_left_out)
            callgraph_add(graph, &pruned.total, callgraph_self(graph, i));
        if (!graph->functions[i].is_left_out && !pruned.is_kept[i])
            callgraph_add(graph, &dropped, callgraph_self(graph, i));
    }
    if (dropped)
        fold_into_other(&pruned, graph, names_add(texts, SPAN(OTHER_NAME)), dropped);
    note_cost(&pruned, pruned.total);
    for (uint32_t i = 0; i < graph->function_count; i++)
        note_cost(&pruned, *callgraph_self(graph, i));
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        note_cost(&pruned, *callgraph_call_costs(graph, arc));
    return pruned;
}

void pruned_graph_free(struct pruned_graph *pruned)
{
    free(pruned->weights);
    free(pruned->is_kept);
}
