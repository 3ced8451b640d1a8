/*
 * A recording's functions and cycles, with time passed up from callees to callers. Rounding decides
 * ties in gprof's orders, so each sum here is made in the order in which gprof makes it.
 */
#ifndef GPROF_FLAT_GMON_GRAPH_H
#define GPROF_FLAT_GMON_GRAPH_H

#include "gprof-flat/gmon/symspec.h"
#include "profile/cycles.h"

/* A function, or a cycle as a whole. Times are in samples. */
struct gprof_node {
    const char *name; /* mangled; NULL for a cycle */
    double samples, child_samples;
    double weight;                /* how much of its time the program is charged with, 0 to 1 */
    double self, children;        /* weighted */
    int64_t calls;                /* from others: for a cycle, from outside it */
    int64_t self_calls;           /* for a cycle, between its members */
    uint32_t cycle;               /* from 1, or 0 */
    uint32_t index;               /* its place in by_total, from 1 */
    bool has_no_row, is_unlisted; /* it is left out of the flat profile, or of the call graph */
};

/* The part of one bin that falls to one function. */
struct credit {
    uint32_t function;
    uint64_t low, high; /* equal for what lies outside every symbol */
    double samples;
};

/* An arc, seen from one end. */
struct link {
    uint32_t function; /* at the other */
    int64_t count;
};

/* Those of each function lie together, in the order first seen, which spares many cache misses. */
struct links {
    uint32_t *starts; /* by function, with one more at the end */
    struct link *items;
};

static inline const struct link *links_begin(const struct links *links, uint32_t function)
{
    return &links->items[links->starts[function]];
}

static inline const struct link *links_end(const struct links *links, uint32_t function)
{
    return links_begin(links, function + 1);
}

/* What a caller inherits through one arc. */
struct share {
    double self, children;
};

struct gprof_graph {
    const struct gmon_recording *recording; /* borrowed, as are the names */
    struct gprof_node *nodes; /* the functions by address, then the cycles by number */
    uint32_t function_count, node_count;
    enum symbol_rule rule;
    struct links callers, callees;
    struct components components;
    uint32_t *cycle_heads;  /* by cycle, less 1: the member that was entered first */
    uint32_t *by_total;     /* the nodes in the call graph's order */
    struct credit *credits; /* of the functions that may have a row */
    size_t credit_count, credit_capacity;
    uint32_t *by_name; /* the functions by mangled name, then the cycles */
    double flat_total, graph_total;
    double left_out; /* the samples of the others */
};

/* The recording's arcs must be merged. */
void graph_build(struct gprof_graph *graph, const struct gmon_recording *recording,
                 const struct executable *executable, const struct symspec_selection *selection);
void graph_free(struct gprof_graph *graph);

/* Credits the histograms to the nodes' `samples`; part of graph_build. */
void credit_samples(struct gprof_graph *graph, const struct symbols *symbols);

/* The cycle that the function is in, or else the function. */
static inline struct gprof_node *graph_whole(const struct gprof_graph *graph, uint32_t function)
{
    const uint32_t cycle = graph->nodes[function].cycle;

    return &graph->nodes[cycle ? graph->function_count + cycle - 1 : function];
}

/* Whether an arc between the two stays within a function or a cycle, and so carries no time. */
static inline bool graph_is_inner(const struct gprof_graph *graph, uint32_t a, uint32_t b)
{
    return graph_whole(graph, a) == graph_whole(graph, b);
}

static inline double call_fraction(const struct gprof_node *callee, int64_t count)
{
    return callee->calls ? (double)count / (double)callee->calls : 0;
}

/* What so many calls from outside pass up to a caller of that weight. */
static inline struct share graph_share(const struct gprof_graph *graph, uint32_t callee,
                                       int64_t count, double weight)
{
    const struct gprof_node *whole = graph_whole(graph, callee);
    const double fraction = graph->nodes[callee].weight > 0 ? call_fraction(whole, count) : 0;

    return (struct share){whole->samples * fraction * weight,
                          whole->child_samples * fraction * weight};
}

/* The functions of a cycle, by its number. */
const uint32_t *graph_members(const struct gprof_graph *graph, uint32_t cycle, uint32_t *count);

/* Whether the flat profile has a row for it, and whether the call graph has an entry. */
bool node_has_row(const struct gprof_node *node, bool with_unused);
bool node_has_entry(const struct gprof_node *node, bool with_unused);

/* Whether any row or line can name it. Demangling the others would be wasted. */
bool graph_shows(const struct gprof_graph *graph, uint32_t id, bool with_unused);

#endif
