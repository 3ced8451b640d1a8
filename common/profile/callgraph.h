/*
 * Functions with their own costs, and calls with the costs of all below them. List the functions,
 * then add the calls between those that callgraph_resolve finds, then finish.
 */
#ifndef PROFILE_CALLGRAPH_H
#define PROFILE_CALLGRAPH_H

#include "collections/tally.h"
#include "profile/cycles.h"

/* Each is an id in the owner's names, where 0 stands for what is not known. */
struct function_key {
    uint32_t name, signature, file, object;
    uint32_t twin; /* not 0 for one that is kept apart from another with the same names */
};

/* A sum that stays unknown until something is added to it. */
struct known_count {
    int64_t value;
    bool is_known;
};

struct function {
    struct function_key key;
    bool is_listed; /* else only calls know it, and its own costs are unknown */
    bool has_inclusive;
    bool is_left_out;         /* by the filters */
    struct known_count calls; /* into it; set by callgraph_finish */
};

struct call {
    bool has_costs, is_left_out;
    struct known_count count, recursive_count;
};

/* A line of a function, and what it calls; NO_ID for its own cost. The file is a text's id. */
struct source_line {
    uint32_t function, callee, file, line;
};

/* Plain and recursive together; callgraph_finish has seen whether that fits. */
static inline struct known_count call_count(const struct call *call)
{
    struct known_count sum = {call->count.value,
                              call->count.is_known || call->recursive_count.is_known};

    count_add(&sum.value, call->recursive_count.value);
    return sum;
}

/* Pointers into the graph last until the next addition. */
struct callgraph {
    size_t width; /* how many costs */
    struct function *functions;
    uint32_t function_count;
    struct pairs arcs;        /* caller and callee */
    struct call *calls;       /* by arc */
    struct components cycles; /* set by callgraph_finish */
    bool lacks_calls;         /* so no inclusive cost follows from them */
    bool has_overflowed;      /* the costs then mean nothing */

    struct tally function_costs, partial_keys;
    int64_t *call_costs, *cycle_costs;
    size_t function_capacity, call_capacity, call_cost_capacity;
};

void callgraph_open(struct callgraph *graph, size_t width);
void callgraph_close(struct callgraph *graph);

/* These two add what is new. */
uint32_t callgraph_list(struct callgraph *graph, struct function_key key);
uint32_t callgraph_arc(struct callgraph *graph, uint32_t caller, uint32_t callee);

/*
 * The function that one end of a call means: the first listed one that agrees in all that the key
 * knows. Failing that, unless the file is certain, the only one that differs just in its file.
 * Failing that, a new one that is not listed.
 */
uint32_t callgraph_resolve(struct callgraph *graph, struct function_key key, bool is_file_certain);

/* The same, but NO_ID instead of a new one. */
uint32_t callgraph_find(struct callgraph *graph, struct function_key key, bool is_file_certain);

/* Adds `width` costs, or one count, to a sum in the graph. */
void callgraph_add(struct callgraph *graph, int64_t *sums, const int64_t *costs);
void callgraph_count(struct callgraph *graph, struct known_count *sum, struct known_count addend);

/* Adds the costs and counts of another graph's call, or of one of this graph's, to an arc. */
void callgraph_add_call(struct callgraph *graph, struct pair ends, const struct callgraph *from,
                        uint32_t arc);

/* Finds the cycles, and the inclusive costs that were not given, but for those of their members. */
void callgraph_finish(struct callgraph *graph);

/* Once finished: makes a recursive call's costs unknown where they must count some twice. */
void callgraph_bound_recursion(struct callgraph *graph);

/* Once finished: whether the callee can lead back to the caller. */
static inline bool callgraph_recurses(const struct callgraph *graph, uint32_t arc)
{
    const struct pair ends = graph->arcs.items[arc];

    return graph->cycles.of_node[ends.first] == graph->cycles.of_node[ends.second];
}

static inline int64_t *callgraph_self(const struct callgraph *graph, uint32_t function)
{
    return tally_counts(&graph->function_costs, function);
}

static inline int64_t *callgraph_inclusive(const struct callgraph *graph, uint32_t function)
{
    return callgraph_self(graph, function) + graph->width;
}

static inline int64_t *callgraph_call_costs(const struct callgraph *graph, uint32_t arc)
{
    return &graph->call_costs[arc * graph->width];
}

/* Once finished: the inclusive costs of the function's cycle, or its own if it is in none. */
static inline int64_t *callgraph_cycle_costs(const struct callgraph *graph, uint32_t function)
{
    return &graph->cycle_costs[graph->cycles.of_node[function] * graph->width];
}

/* Once finished: the function's inclusive costs, or if those are unknown its whole cycle's. */
const int64_t *callgraph_weight(const struct callgraph *graph, uint32_t function);

#endif
