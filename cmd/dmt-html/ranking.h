/* A chapter's call graph in the order of the page: functions and calls by their inclusive cost. */
#ifndef DMT_HTML_RANKING_H
#define DMT_HTML_RANKING_H

#include "dmt-html/slice.h"
#include "profile/profile.h"

enum arc_side { CALLERS, CALLEES };

struct ranked_function {
    struct span name, qualifier; /* its signature, else its file */
    uint32_t id;                 /* in the profile's graph */
    struct cell self, inclusive, calls, recursive_calls;
};

struct ranked_call {
    uint32_t function[2]; /* by side */
    struct cell cost, calls, recursive_calls;
};

/* Starts zeroed. A function's index is the N of its anchor, #mN. */
struct function_ranking {
    struct profile *profile;
    struct ranked_function *functions;
    size_t count;
    struct ranked_call *calls;
    struct lists arcs[2]; /* by side, then by function: its calls, the costliest first */
    uint32_t *by_row;     /* of the table of functions */
    uint32_t *by_name;    /* by text in the profile: the costliest function, plus 1 */
    int inclusive_column; /* in the table of functions */
};

/* `calls` may be NULL. */
void graph_build(struct function_ranking *ranking, const struct slice *functions,
                 const struct slice *calls);

/* The costliest function with this name, or NO_ID. */
uint32_t graph_find(const struct function_ranking *ranking, struct span name);

void graph_free(struct function_ranking *ranking);

#endif
