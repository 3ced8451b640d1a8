/* A call graph: functions with their own cost, and calls with the cost of all below them. */
#ifndef PROF_EXPORT_GRAPH_H
#define PROF_EXPORT_GRAPH_H

#include "prof-export/tree.h"

/* A sum that stays unknown until something is added to it. */
struct tally {
    int64_t value;
    bool is_known;
};

/* Each is a number in graph->texts, where 0 is the empty text. */
struct identity {
    uint32_t name, signature, file, object;
};

struct function {
    struct identity identity;
    int64_t self;
    struct tally inclusive, calls;
    int64_t weight; /* the inclusive cost; if that is unknown, its cycle's */
    bool is_kept;
};

struct call {
    struct tally inclusive, count;
};

/* Starts with graph_open. */
struct graph {
    struct names texts, identities;
    struct function *functions; /* one for each of the identities */
    size_t function_capacity;
    struct pairs arcs;  /* caller and callee */
    struct call *calls; /* one for each of the arcs */
    size_t call_capacity;
    int64_t total, largest; /* set by graph_prune; the second is the greatest magnitude */
    uint32_t other;         /* likewise: the function (other), or NO_ID */
};

void graph_open(struct graph *graph);
void graph_close(struct graph *graph);

static inline struct span graph_text(const struct graph *graph, uint32_t text)
{
    return graph->texts.items[text];
}

/* Both add what is new. Pointers into the graph last until the next addition. */
uint32_t graph_function(struct graph *graph, struct identity identity);
struct call *graph_call(struct graph *graph, uint32_t caller, uint32_t callee);

void tally_add(struct tally *sum, struct tally addend);

/* For a finer scale. */
void graph_multiply(struct graph *graph, int64_t factor);

/*
 * Adds the calls of `calls`, whose functions are known only in part (no object, perhaps no file),
 * between the functions of `graph` that they mean.
 */
void graph_link(struct graph *graph, const struct graph *calls);

/* Adds stacks. Recursion counts once in an inclusive cost. */
void graph_add_tree(struct graph *graph, const struct tree *tree);

/*
 * Fills in inclusive costs and weights, and keeps the functions that weigh `min_share` percent of
 * the total. The self costs of the rest, and calls to them, go to (other).
 */
void graph_prune(struct graph *graph, double min_share);

#endif
