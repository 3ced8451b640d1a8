#include "cg-sort/sum/graph.h"

/* A line has these costs, and then whether a call from it recurses. */
enum line_cost { SELF, WITH_CALLS, OUTERMOST, LINE_COSTS };

static struct function_key key_of(struct cg_function function)
{
    return (struct function_key){function.name & ~NESTED, .file = function.home,
                                 .object = function.object};
}

struct cg_function cg_graph_function(const struct cg_graph *graph, uint32_t id)
{
    const struct function_key key = graph->graph.functions[id].key;

    return (struct cg_function){key.name, key.file, key.object};
}

static struct cg_call call_at(const struct cg_graph *graph, uint32_t entry)
{
    struct cg_call call;

    tally_key(&graph->profile->calls, entry, &call);
    return call;
}

/* Xdebug 2 never names a callee's file. */
static void fill(struct cg_graph *owner, const struct tally *sites)
{
    struct callgraph *graph = &owner->graph;
    const struct tally *calls = &owner->profile->calls;

    for (uint32_t i = 0; i < tally_size(sites); i++)
        callgraph_add(
            graph,
            callgraph_self(graph, callgraph_list(graph, key_of(cg_site_at(sites, i).function))),
            tally_counts(sites, i));
    for (uint32_t i = 0; i < tally_size(calls); i++)
        callgraph_list(graph, key_of(call_at(owner, i).caller));
    for (uint32_t i = 0; i < tally_size(calls); i++) {
        const struct cg_call call = call_at(owner, i);
        const uint32_t callee =
            callgraph_resolve(graph, key_of(call.callee), owner->profile->names_callee_files);
        const uint32_t arc =
            callgraph_arc(graph, callgraph_list(graph, key_of(call.caller)), callee);

        owner->arcs[i] = arc;
        graph->calls[arc].has_costs = true;
        callgraph_add(graph, callgraph_call_costs(graph, arc), tally_counts(calls, i));
        callgraph_count(graph, &graph->calls[arc].count,
                        (struct known_count){tally_counts(calls, i)[graph->width], true});
    }
}

/* Whether the function has costs that are known to be those of its outermost activations. */
static bool has_levels(const struct cg_graph *graph, uint32_t function)
{
    return graph->profile->has_levels &&
           !graph->is_merged[graph->graph.functions[function].key.name];
}

static void subtract(struct callgraph *graph, int64_t *sums, const int64_t *costs)
{
    graph->has_overflowed |= !counts_subtract(sums, costs, graph->width);
}

/* Outermost activations never overlap, so a member costs what they and their calls do. */
static void cost_cycle_members(struct cg_graph *owner)
{
    struct callgraph *graph = &owner->graph;
    const struct cg_profile *profile = owner->profile;
    int64_t *sums = ecalloc(graph->function_count, graph->width * sizeof *sums);

    for (uint32_t i = 0; i < tally_size(&profile->nested); i++) {
        const uint32_t id = callgraph_list(graph, key_of(cg_site_at(&profile->nested, i).function));

        subtract(graph, &sums[id * graph->width], tally_counts(&profile->nested, i));
    }
    for (uint32_t i = 0; i < tally_size(&profile->calls); i++)
        if (!(call_at(owner, i).caller.name & NESTED))
            callgraph_add(graph, &sums[graph->arcs.items[owner->arcs[i]].first * graph->width],
                          tally_counts(&profile->calls, i));
    for (uint32_t id = 0; id < graph->function_count; id++) {
        int64_t *sum = &sums[id * graph->width];

        callgraph_add(graph, sum, callgraph_self(graph, id));
        if (!graph->functions[id].has_inclusive && has_levels(owner, id) &&
            *sum >= *callgraph_self(graph, id) && *sum <= *callgraph_weight(graph, id)) {
            memcpy(callgraph_inclusive(graph, id), sum, graph->width * sizeof *sum);
            graph->functions[id].has_inclusive = true;
        }
    }
    free(sums);
}

/*
 * A call from a'2 to b'2 lies within an earlier one from a to b if a has no other way back to
 * itself, or nothing else calls b. Then it is left out; otherwise the sum is unknown.
 */
static void cost_recursive_calls(struct cg_graph *owner)
{
    struct callgraph *graph = &owner->graph;
    struct {
        uint32_t callers, ways_back;
    } *counts = ecalloc(graph->function_count, sizeof *counts);
    bool *is_outermost = ecalloc(graph->arcs.count, sizeof *is_outermost);

    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        const struct pair ends = graph->arcs.items[arc];

        counts[ends.second].callers += ends.first != ends.second;
        counts[ends.first].ways_back += callgraph_recurses(graph, arc);
    }
    for (uint32_t i = 0; i < tally_size(&owner->profile->calls); i++) {
        const struct cg_call call = call_at(owner, i);
        const uint32_t arc = owner->arcs[i];
        const struct pair ends = graph->arcs.items[arc];

        if (!(call.caller.name & call.callee.name & NESTED) || !callgraph_recurses(graph, arc))
            is_outermost[arc] = true;
        else if (counts[ends.first].ways_back == 1 ||
                 (ends.first != ends.second && counts[ends.second].callers == 1))
            subtract(graph, callgraph_call_costs(graph, arc),
                     tally_counts(&owner->profile->calls, i));
        else
            graph->calls[arc].has_costs = false;
    }
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        if (callgraph_recurses(graph, arc))
            graph->calls[arc].has_costs &= is_outermost[arc] &&
                                           has_levels(owner, graph->arcs.items[arc].first) &&
                                           has_levels(owner, graph->arcs.items[arc].second);
    free(is_outermost);
    free(counts);
}

void cg_graph_open(struct cg_graph *graph, const struct cg_profile *profile,
                   const struct tally *sites)
{
    *graph = (struct cg_graph){.profile = profile,
                               .arcs = ecalloc(tally_size(&profile->calls), sizeof(uint32_t)),
                               .is_merged = cg_find_merged_names(profile),
                               .lines.width = LINE_COSTS * profile->width + 1};
    callgraph_open(&graph->graph, profile->width);
    fill(graph, sites);
    callgraph_finish(&graph->graph);
    cost_cycle_members(graph);
    cost_recursive_calls(graph);
    if (profile->dialect == DIALECT_CALLGRIND)
        callgraph_bound_recursion(&graph->graph);
}

void cg_graph_close(struct cg_graph *graph)
{
    callgraph_close(&graph->graph);
    tally_free(&graph->lines);
    free(graph->arcs);
    free(graph->is_merged);
}

static int64_t *line_costs(const struct cg_graph *graph, uint32_t entry, enum line_cost which)
{
    return tally_counts(&graph->lines, entry) + which * graph->graph.width;
}

static void add_call_to_line(struct cg_graph *graph, uint32_t index)
{
    const struct cg_call call = call_at(graph, index);
    const struct cg_site site = {{call.caller.name & ~NESTED, call.caller.home, call.caller.object},
                                 call.file,
                                 .line = call.line};
    const uint32_t entry = tally_entry(&graph->lines, KEY(site));
    const int64_t *costs = tally_counts(&graph->profile->calls, index);

    if (callgraph_recurses(&graph->graph, graph->arcs[index]))
        *line_costs(graph, entry, LINE_COSTS) = true;
    else
        callgraph_add(&graph->graph, line_costs(graph, entry, WITH_CALLS), costs);
    if (!(call.caller.name & NESTED))
        callgraph_add(&graph->graph, line_costs(graph, entry, OUTERMOST), costs);
}

void cg_graph_sum_lines(struct cg_graph *graph, size_t tally)
{
    const struct tally *nested = &graph->profile->nested;

    for (struct site_cursor at = {graph->profile, .tally = tally}; cg_next_site(&at);) {
        const uint32_t entry = tally_entry(&graph->lines, KEY(at.site));

        for (enum line_cost which = SELF; which < LINE_COSTS; which++)
            callgraph_add(&graph->graph, line_costs(graph, entry, which), at.counts);
    }
    for (uint32_t i = 0; i < tally_size(nested); i++)
        subtract(&graph->graph,
                 line_costs(graph, tally_entry(&graph->lines, nested->keys.items[i]), OUTERMOST),
                 tally_counts(nested, i));
    for (uint32_t i = 0; i < tally_size(&graph->profile->calls); i++)
        add_call_to_line(graph, i);
}

const int64_t *cg_line_self(const struct cg_graph *graph, uint32_t entry)
{
    return line_costs(graph, entry, SELF);
}

/* A line that recurses costs what the function's outermost activations spent there. */
const int64_t *cg_line_inclusive(const struct cg_graph *graph, uint32_t entry)
{
    const int64_t *outermost = line_costs(graph, entry, OUTERMOST);

    if (!*line_costs(graph, entry, LINE_COSTS))
        return line_costs(graph, entry, WITH_CALLS);
    return graph->profile->has_levels &&
                   !graph->is_merged[cg_site_at(&graph->lines, entry).function.name] &&
                   *outermost >= *line_costs(graph, entry, WITH_CALLS)
               ? outermost
               : NULL;
}
