#include "cg-sort/sum/graph.h"

#include "profile/cycles.h"

/* Callers and all that have costs come first, so that callees can be matched with them. */
static bool add_blocks(struct graph *graph, const struct cg_profile *profile,
                       const struct tally *sites)
{
    struct tally *functions = &graph->functions;
    bool fits = true;

    for (uint32_t i = 0; i < tally_size(sites); i++) {
        struct cg_site site;

        tally_key(sites, i, &site);
        fits = counts_add(tally_counts(functions, tally_entry(functions, KEY(site.function))),
                          tally_counts(sites, i), profile->width) &&
               fits;
    }
    for (uint32_t i = 0; i < tally_size(&profile->calls); i++) {
        struct cg_call call;

        tally_key(&profile->calls, i, &call);
        graph->arcs[i].first = tally_entry(functions, KEY(call.caller));
    }
    return fits;
}

/* Xdebug 2 never names a callee's file, so there a callee is the only function of its name. */
static void find_callees(struct graph *graph, const struct cg_profile *profile)
{
    struct tally *functions = &graph->functions;
    const uint32_t block_count = tally_size(functions);
    uint32_t *sole = ecalloc(block_count, sizeof *sole); /* by name; NO_ID if several have it */
    struct pairs names = {0};

    for (uint32_t i = 0; i < block_count; i++) {
        const size_t count = names.count;
        struct cg_function function;

        tally_key(functions, i, &function);

        const uint32_t name = pairs_add(&names, function.name, function.object);

        sole[name] = name == count ? i : NO_ID;
    }
    for (uint32_t i = 0; i < tally_size(&profile->calls); i++) {
        struct cg_call call;

        tally_key(&profile->calls, i, &call);

        const uint32_t name = pairs_find(&names, call.callee.name, call.callee.object);
        const bool is_guessed =
            !profile->names_callee_files && name != NO_ID && sole[name] != NO_ID;

        graph->arcs[i].second = is_guessed ? sole[name] : tally_entry(functions, KEY(call.callee));
    }
    graph->nodes = ecalloc(tally_size(functions), sizeof *graph->nodes);
    for (uint32_t i = 0; i < block_count; i++)
        graph->nodes[i].has_own_block = true;
    pairs_free(&names);
    free(sole);
}

static void mark_cycles(struct graph *graph, size_t arc_count)
{
    struct components components =
        components_find(tally_size(&graph->functions), graph->arcs, arc_count);

    for (uint32_t i = 0; i < tally_size(&graph->functions); i++)
        graph->nodes[i].is_in_cycle = is_in_cycle(&components, i);
    components_free(&components);
}

/*
 * A function costs what it and its calls to others do. Its calls to itself are in that already,
 * however deep they go; only a longer cycle counts a cost twice.
 */
static bool add_calls(struct graph *graph, const struct cg_profile *profile)
{
    const size_t width = profile->width;
    bool fits = true;

    for (uint32_t i = 0; i < tally_size(&profile->calls) && fits; i++) {
        const struct pair arc = graph->arcs[i];
        const int64_t *counts = tally_counts(&profile->calls, i);
        int64_t *callee = tally_counts(&graph->functions, arc.second);

        fits = count_add(&callee[width], counts[width]);
        if (arc.first != arc.second && !graph->nodes[arc.first].is_in_cycle)
            fits = fits && counts_add(tally_counts(&graph->functions, arc.first), counts, width);
        if (!graph->nodes[arc.second].has_own_block)
            fits = fits && counts_add(callee, counts, width);
    }
    return fits;
}

bool graph_open(struct graph *graph, const struct cg_profile *profile, const struct tally *sites)
{
    *graph = (struct graph){.functions = {.width = profile->width + 1},
                            .arcs = ecalloc(tally_size(&profile->calls), sizeof *graph->arcs)};

    const bool fits = add_blocks(graph, profile, sites);

    find_callees(graph, profile);
    mark_cycles(graph, tally_size(&profile->calls));
    return add_calls(graph, profile) && fits;
}

void graph_close(struct graph *graph)
{
    tally_free(&graph->functions);
    free(graph->nodes);
    free(graph->arcs);
}
