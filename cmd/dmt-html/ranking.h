/* A profile's functions in order of inclusive cost, each with its callers and callees. */
#ifndef DMT_HTML_RANKING_H
#define DMT_HTML_RANKING_H

#include "dmt-html/slice.h"

enum arc_side { CALLERS, CALLEES };

struct ranked_function {
    struct span name, qualifier; /* its signature, else its file */
    uint32_t row;                /* NO_ID if only the table of calls knows it */
    struct cell self, inclusive, calls, recursive_calls;
    uint32_t first_arc[2]; /* by side; NO_ID ends a list, which has the costliest first */
};

struct arc {
    uint32_t row;
    uint32_t function[2], next[2]; /* by side */
};

/* Starts zeroed. A function's index is the N of its anchor, #mN. */
struct function_ranking {
    struct ranked_function *functions;
    size_t count, capacity;
    uint32_t *by_row; /* of the table of functions */
    struct arc *arcs;
    int qualifier_column, inclusive_column; /* in the table of functions */
    int arc_cost_column;                    /* in the table of calls */

    struct pairs keys; /* a name and a qualifier */
    uint32_t *by_key;
    size_t key_capacity;
};

/* `calls` may be NULL. The graph borrows the store's text. */
void graph_build(struct function_ranking *graph, const struct slice *functions,
                 const struct slice *calls);

/* The costliest function with this name, which is an id in the store's texts; or NO_ID. */
uint32_t graph_find(const struct function_ranking *graph, uint32_t name);

void graph_free(struct function_ranking *graph);

#endif
