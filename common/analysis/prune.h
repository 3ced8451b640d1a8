/* A call graph cut down to the functions that matter. */
#ifndef ANALYSIS_PRUNE_H
#define ANALYSIS_PRUNE_H

#include "profile/callgraph.h"

struct pruned_graph {
    const struct callgraph *graph; /* borrowed, as are the texts of its keys */
    const struct names *texts;
    double min_share;
    int64_t *weights; /* by function: the inclusive cost; if that is unknown, its cycle's */
    bool *is_kept;    /* by function */
    int64_t total;
    uint64_t largest; /* the greatest magnitude of any cost */
    uint32_t other;   /* the function (other), or NO_ID */
};

/*
 * Keeps the functions of a finished graph of one cost that weigh `min_share` percent of the total.
 * The self costs of the rest, and the calls to them, are added to (other), in the graph itself.
 */
struct pruned_graph prune_graph(struct callgraph *graph, struct names *texts, double min_share);
void pruned_graph_free(struct pruned_graph *pruned);

#endif
