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
    int64_t total;    /* of the functions that the filters chose */
    int64_t whole;    /* what shares are of */
    uint64_t largest; /* the greatest magnitude of any cost */
    uint32_t other;   /* the function (other), or NO_ID */
};

/*
 * Keeps the functions of a finished graph of one cost that weigh `min_share` percent of the whole,
 * and that the filters chose or a chosen call leads to. The self costs of chosen ones that are too
 * small, and the calls to them, are added to (other), in the graph itself.
 */
struct pruned_graph prune_graph(struct callgraph *graph, struct names *texts, int64_t whole,
                                double min_share);
void pruned_graph_free(struct pruned_graph *pruned);

#endif
