/* Inclusive costs, from a profile's own costs and calls. */
#ifndef CG_SORT_SUM_GRAPH_H
#define CG_SORT_SUM_GRAPH_H

#include "cg-sort/profile.h"

struct node {
    bool has_own_block; /* else it is known only as a callee */
    bool is_in_cycle;   /* then its inclusive costs are unknown */
};

struct graph {
    struct tally
        functions; /* by struct cg_function: the inclusive costs, then how often it is called */
    struct node *nodes; /* for each of those */
    struct pair *arcs;  /* for each of the profile's calls: the caller's and callee's entries */
};

/* `sites` must tell functions apart. False if a sum overflows. Close the graph in either case. */
bool graph_open(struct graph *graph, const struct cg_profile *profile, const struct tally *sites);
void graph_close(struct graph *graph);

#endif
