#include "profile/cycles.h"

static struct lists group_arcs(size_t node_count, const struct pair *arcs, size_t arc_count,
                               bool by_caller)
{
    const struct lists lists = {ecalloc(node_count + 1, sizeof *lists.starts),
                                ecalloc(arc_count, sizeof *lists.items)};

    for (size_t arc = 0; arc < arc_count; arc++)
        lists.starts[by_caller ? arcs[arc].first : arcs[arc].second]++;
    for (size_t node = 1; node <= node_count; node++)
        lists.starts[node] += lists.starts[node - 1];
    /* Each start is now its list's end, and moves back as the list fills. */
    for (uint32_t arc = (uint32_t)arc_count; arc-- > 0;)
        lists.items[--lists.starts[by_caller ? arcs[arc].first : arcs[arc].second]] = arc;
    return lists;
}

struct lists arcs_by_caller(size_t node_count, const struct pair *arcs, size_t arc_count)
{
    return group_arcs(node_count, arcs, arc_count, true);
}

struct lists arcs_by_callee(size_t node_count, const struct pair *arcs, size_t arc_count)
{
    return group_arcs(node_count, arcs, arc_count, false);
}

void lists_free(struct lists *lists)
{
    free(lists->starts);
    free(lists->items);
    *lists = (struct lists){0};
}

/* A node on the path from the search's root. */
struct visit {
    uint32_t node;
    uint32_t arcs_left;
    uint32_t lowest; /* the lowest place among the open nodes that it is known to reach */
};

/* Tarjan's algorithm. A node is open from when it is entered until its component is complete. */
struct component_search {
    const struct pair *arcs;
    struct lists outgoing;
    struct visit *path;
    uint32_t depth;
    uint32_t *open, open_count;
    uint32_t *places; /* by node: 0 until entered, then its place in `open` from 1, then CLOSED */
    struct components found;
};

#define CLOSED UINT32_MAX

static void enter(struct component_search *search, uint32_t node)
{
    search->open[search->open_count++] = node;
    search->places[node] = search->open_count;
    search->path[search->depth++] =
        (struct visit){node, list_size(&search->outgoing, node), search->open_count};
}

static void reach(struct visit *visit, uint32_t place)
{
    if (place < visit->lowest)
        visit->lowest = place;
}

/* The open nodes from `place` on are one component. */
static void close_component(struct component_search *search, uint32_t place)
{
    struct components *found = &search->found;
    uint32_t end = found->members.starts[found->count];

    for (uint32_t i = place - 1; i < search->open_count; i++) {
        const uint32_t node = search->open[i];

        search->places[node] = CLOSED;
        found->of_node[node] = found->count;
        found->members.items[end++] = node;
    }
    found->members.starts[++found->count] = end;
    search->open_count = place - 1;
}

static void step(struct component_search *search)
{
    struct visit *visit = &search->path[search->depth - 1];

    if (visit->arcs_left) {
        const uint32_t arc = list_of(&search->outgoing, visit->node)[--visit->arcs_left];
        const uint32_t callee = search->arcs[arc].second;

        if (search->places[callee])
            reach(visit, search->places[callee]);
        else
            enter(search, callee);
        return;
    }
    search->depth--;
    if (visit->lowest == search->places[visit->node])
        close_component(search, visit->lowest);
    else
        reach(visit - 1, visit->lowest);
}

struct components components_find(size_t node_count, const struct pair *arcs, size_t arc_count)
{
    struct component_search search = {
        .arcs = arcs,
        .outgoing = arcs_by_caller(node_count, arcs, arc_count),
        .path = ecalloc(node_count, sizeof *search.path),
        .open = ecalloc(node_count, sizeof *search.open),
        .places = ecalloc(node_count, sizeof *search.places),
        .found.of_node = ecalloc(node_count, sizeof(uint32_t)),
        .found.members = {ecalloc(node_count + 1, sizeof(uint32_t)),
                          ecalloc(node_count, sizeof(uint32_t))},
    };

    for (uint32_t root = 0; root < node_count; root++) {
        if (!search.places[root])
            enter(&search, root);
        while (search.depth)
            step(&search);
    }
    lists_free(&search.outgoing);
    free(search.path);
    free(search.open);
    free(search.places);
    return search.found;
}

void components_free(struct components *components)
{
    free(components->of_node);
    lists_free(&components->members);
    *components = (struct components){0};
}
