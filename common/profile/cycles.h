/*
 * A call graph's shape: who calls whom, which functions form cycles, and an order in which to
 * visit them. Nodes are numbered from 0. An arc is a pair of caller (first) and callee (second),
 * and is known by its place in the caller's array, where costs and counts can be kept beside it.
 */
#ifndef PROFILE_CYCLES_H
#define PROFILE_CYCLES_H

#include "collections/pairs.h"

/* A list of numbers for each key, all in one array. */
struct lists {
    uint32_t *starts; /* by key, with one more at the end */
    uint32_t *items;
};

static inline uint32_t *list_of(const struct lists *lists, uint32_t key)
{
    return &lists->items[lists->starts[key]];
}

static inline uint32_t list_size(const struct lists *lists, uint32_t key)
{
    return lists->starts[key + 1] - lists->starts[key];
}

/* For each node, the arcs that leave it, or enter it, in rising order. Free with lists_free. */
struct lists arcs_by_caller(size_t node_count, const struct pair *arcs, size_t arc_count);
struct lists arcs_by_callee(size_t node_count, const struct pair *arcs, size_t arc_count);
void lists_free(struct lists *lists);

/*
 * The strongly connected components: each is a cycle, or one node that is in none. They are
 * numbered callees first, so no arc leads to a component with a greater number.
 */
struct components {
    uint32_t count;
    uint32_t *of_node;
    struct lists members; /* by component, in the order that the search entered them */
};

/*
 * Searches depth first from each node in turn, taking a node's last arc first, as gprof does.
 * Needs no stack, however long the chains of calls. Free with components_free.
 */
struct components components_find(size_t node_count, const struct pair *arcs, size_t arc_count);
void components_free(struct components *components);

/* Whether the node is in a cycle of two or more. Calling itself does not count. */
static inline bool is_in_cycle(const struct components *components, uint32_t node)
{
    return list_size(&components->members, components->of_node[node]) > 1;
}

#endif
