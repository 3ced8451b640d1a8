/* The tables, regrouped by the profile that their rows came from. */
#ifndef DMT_HTML_CHAPTER_H
#define DMT_HTML_CHAPTER_H

#include "dmt-html/ranking.h"

struct chapter {
    const struct store *store;
    struct span source, benchmark;
    char prefix[24]; /* of its anchors; "" in the first profile */
    struct slice *slices;
    size_t slice_count, slice_capacity;
    struct slice *of[TABLE_KIND_COUNT]; /* the first of each kind, or NULL */

    struct cell total;     /* empty if there is nothing that shares could be of */
    const char *cost_name; /* the column that the total is of, or NULL */
    bool is_trace;         /* of Android methods */
    bool has_graph;        /* callers, callees and anchors for its functions */
    bool has_timeline;     /* not just one snapshot, or an xtree's measures of one moment */
    struct function_ranking graph;
};

/* Starts zeroed, and borrows from the store. */
struct chapters {
    struct chapter *items;
    size_t count, capacity;
};

void chapters_gather(struct chapters *chapters, const struct store *store);
void chapters_free(struct chapters *chapters);

/* The value of a row of the meta table, or "". */
struct span chapter_meta(const struct chapter *chapter, const char *key);

#endif
