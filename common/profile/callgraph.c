#include "profile/callgraph.h"

/* What is kept for a partial key. */
enum { FIRST_FIT, LAST_FIT, FIT_WIDTH };

void callgraph_open(struct callgraph *graph, size_t width)
{
    *graph = (struct callgraph){width, .function_costs.width = 2 * width,
                                .partial_keys.width = FIT_WIDTH};
}

void callgraph_close(struct callgraph *graph)
{
    tally_free(&graph->function_costs);
    tally_free(&graph->partial_keys);
    pairs_free(&graph->arcs);
    components_free(&graph->cycles);
    free(graph->functions);
    free(graph->calls);
    free(graph->call_costs);
    free(graph->cycle_costs);
}

static uint32_t add_function(struct callgraph *graph, struct function_key key)
{
    const uint32_t function = tally_entry(&graph->function_costs, KEY(key));

    if (function == graph->function_count) {
        RESERVE(graph->functions, graph->function_capacity, function + 1U);
        graph->functions[graph->function_count++] = (struct function){.key = key};
    }
    return function;
}

uint32_t callgraph_list(struct callgraph *graph, struct function_key key)
{
    const uint32_t function = add_function(graph, key);

    graph->functions[function].is_listed = true;
    return function;
}

uint32_t callgraph_arc(struct callgraph *graph, uint32_t caller, uint32_t callee)
{
    const size_t count = graph->arcs.count;
    const uint32_t arc = pairs_add(&graph->arcs, caller, callee);

    if (arc == count) {
        RESERVE(graph->calls, graph->call_capacity, count + 1);
        RESERVE(graph->call_costs, graph->call_cost_capacity, (count + 1) * graph->width);
        graph->calls[arc] = (struct call){0};
        memset(callgraph_call_costs(graph, arc), 0, graph->width * sizeof *graph->call_costs);
    }
    return arc;
}

static void index_partial_keys(struct callgraph *graph)
{
    for (uint32_t i = 0; i < graph->function_count && graph->functions[i].is_listed; i++) {
        const struct function_key key = graph->functions[i].key;
        const struct function_key partial[] = {
            {key.name, key.signature, .file = key.file},
            {key.name, key.signature, .object = key.object},
            {key.name, .signature = key.signature},
            {.name = key.name},
        };

        for (size_t j = 0; j < COUNT_OF(partial); j++) {
            const uint32_t count = tally_size(&graph->partial_keys);
            const uint32_t entry = tally_entry(&graph->partial_keys, KEY(partial[j]));

            if (entry == count)
                tally_counts(&graph->partial_keys, entry)[FIRST_FIT] = i;
            tally_counts(&graph->partial_keys, entry)[LAST_FIT] = i;
        }
    }
}

static uint32_t find_fit(const struct callgraph *graph, struct function_key key, bool must_be_sole)
{
    const uint32_t entry = names_find(&graph->partial_keys.keys, KEY(key));
    const int64_t *fit = entry == NO_ID ? NULL : tally_counts(&graph->partial_keys, entry);

    return !fit || (must_be_sole && fit[FIRST_FIT] != fit[LAST_FIT]) ? NO_ID
                                                                     : (uint32_t)fit[FIRST_FIT];
}

uint32_t callgraph_find(struct callgraph *graph, struct function_key key, bool is_file_certain)
{
    const struct function_key without_file = {key.name, key.signature, .object = key.object};
    uint32_t function = names_find(&graph->function_costs.keys, KEY(key));

    if (function != NO_ID)
        return function;
    if (tally_size(&graph->partial_keys) == 0)
        index_partial_keys(graph);
    function = find_fit(graph, key, false);
    if (function == NO_ID && !is_file_certain)
        function = find_fit(graph, without_file, true);
    return function;
}

uint32_t callgraph_resolve(struct callgraph *graph, struct function_key key, bool is_file_certain)
{
    const uint32_t function = callgraph_find(graph, key, is_file_certain);

    return function != NO_ID ? function : add_function(graph, key);
}

void callgraph_add(struct callgraph *graph, int64_t *sums, const int64_t *costs)
{
    graph->has_overflowed |= !counts_add(sums, costs, graph->width);
}

void callgraph_count(struct callgraph *graph, struct known_count *sum, struct known_count addend)
{
    graph->has_overflowed |= !count_add(&sum->value, addend.value);
    sum->is_known |= addend.is_known;
}

void callgraph_add_call(struct callgraph *graph, struct pair ends, const struct callgraph *from,
                        uint32_t arc)
{
    const size_t count = graph->arcs.count;
    const uint32_t own = callgraph_arc(graph, ends.first, ends.second);

    callgraph_add(graph, callgraph_call_costs(graph, own), callgraph_call_costs(from, arc));
    callgraph_count(graph, &graph->calls[own].count, from->calls[arc].count);
    callgraph_count(graph, &graph->calls[own].recursive_count, from->calls[arc].recursive_count);
    graph->calls[own].has_costs =
        from->calls[arc].has_costs && (own == count || graph->calls[own].has_costs);
    graph->calls[own].is_left_out =
        from->calls[arc].is_left_out && (own == count || graph->calls[own].is_left_out);
}

/*
 * A cycle costs what its members and the calls that leave it do, and so does a lone function: its
 * calls to itself are in that already. One that is not listed costs what the calls into it do.
 */
static void add_call_to_ends(struct callgraph *graph, uint32_t arc)
{
    const struct pair ends = graph->arcs.items[arc];
    const int64_t *costs = callgraph_call_costs(graph, arc);
    struct function *callee = &graph->functions[ends.second];

    callgraph_count(graph, &callee->calls, graph->calls[arc].count);
    callgraph_count(graph, &callee->calls, graph->calls[arc].recursive_count);
    if (callgraph_recurses(graph, arc))
        return;
    callgraph_add(graph, callgraph_cycle_costs(graph, ends.first), costs);
    if (!callee->is_listed && graph->calls[arc].has_costs &&
        !is_in_cycle(&graph->cycles, ends.second)) {
        callgraph_add(graph, callgraph_inclusive(graph, ends.second), costs);
        callee->has_inclusive = true;
    }
}

void callgraph_finish(struct callgraph *graph)
{
    graph->cycles = components_find(graph->function_count, graph->arcs.items, graph->arcs.count);
    graph->cycle_costs = ecalloc(graph->cycles.count * graph->width, sizeof *graph->cycle_costs);
    for (uint32_t i = 0; i < graph->function_count; i++)
        callgraph_add(graph, callgraph_cycle_costs(graph, i), callgraph_self(graph, i));
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        add_call_to_ends(graph, arc);
    for (uint32_t i = 0; i < graph->function_count; i++) {
        if (!graph->functions[i].has_inclusive && !graph->lacks_calls &&
            !is_in_cycle(&graph->cycles, i)) {
            memcpy(callgraph_inclusive(graph, i), callgraph_cycle_costs(graph, i),
                   graph->width * sizeof(int64_t));
            graph->functions[i].has_inclusive = true;
        }
    }
}

void callgraph_bound_recursion(struct callgraph *graph)
{
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        int64_t *costs = callgraph_call_costs(graph, arc);

        if (callgraph_recurses(graph, arc) &&
            (!graph->calls[arc].has_costs ||
             count_magnitude(*costs) >
                 count_magnitude(*callgraph_weight(graph, graph->arcs.items[arc].first)))) {
            graph->calls[arc].has_costs = false;
            memset(costs, 0, graph->width * sizeof *costs);
        }
    }
}

const int64_t *callgraph_weight(const struct callgraph *graph, uint32_t function)
{
    return graph->functions[function].has_inclusive ? callgraph_inclusive(graph, function)
                                                    : callgraph_cycle_costs(graph, function);
}
