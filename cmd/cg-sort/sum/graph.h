/*
 * A Callgrind profile's call graph. The costs of recursive calls lie within one another, so each
 * figure here is one that the recursion levels prove, or else unknown.
 */
#ifndef CG_SORT_SUM_GRAPH_H
#define CG_SORT_SUM_GRAPH_H

#include "cg-sort/profile.h"

#include "profile/callgraph.h"

struct cg_graph {
    struct callgraph graph;
    const struct cg_profile *profile; /* borrowed */
    uint32_t *arcs;                   /* by entry of the profile's calls */
    bool *is_merged;                  /* by name */
    struct tally lines;               /* by struct cg_site; filled by cg_graph_sum_lines */
};

/* `sites` tells functions apart, at least. Check graph.has_overflowed when all is done. */
void cg_graph_open(struct cg_graph *graph, const struct cg_profile *profile,
                   const struct tally *sites);
void cg_graph_close(struct cg_graph *graph);

struct cg_function cg_graph_function(const struct cg_graph *graph, uint32_t id);

/* The profile's `tally` tells lines apart. Lines that only call are added. */
void cg_graph_sum_lines(struct cg_graph *graph, size_t tally);

/* A line's own costs; and those with its calls, or NULL if they are unknown. */
const int64_t *cg_line_self(const struct cg_graph *graph, uint32_t entry);
const int64_t *cg_line_inclusive(const struct cg_graph *graph, uint32_t entry);

#endif
