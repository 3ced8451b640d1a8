/*
 * A call graph as a network that cost flows through, from callers to callees. Each cycle is one
 * node, and the amounts are made to agree: what enters a node is its own cost and what leaves it.
 */
#ifndef ANALYSIS_FLOW_H
#define ANALYSIS_FLOW_H

#include "profile/profile.h"

/* `is_proven` is whether the profile itself says so. */
struct amount {
    int64_t cost;
    bool is_proven;
};

struct flow_node {
    int64_t own;
    struct amount total;
    struct amount entering; /* from no caller */
};

/* Nodes are the graph's components, so callees have the lesser numbers. */
struct flow {
    uint32_t count;
    struct flow_node *nodes;
    struct pairs edges;     /* caller and callee */
    struct amount *amounts; /* by edge */
    struct lists by_caller, by_callee;
};

/* Of a finished profile's graph, in which no cost is negative. */
void flow_open(struct flow *flow, const struct profile *profile);
void flow_close(struct flow *flow);

/* Deals an amount out in proportion to weights, so that the parts add up to it exactly. */
struct dealer {
    int64_t amount, weight; /* the latter of all parts together */
    int64_t weight_dealt, dealt;
};

int64_t deal(struct dealer *dealer, int64_t weight);

#endif
