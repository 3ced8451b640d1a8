/*
 * What one printed report says. Its tables hold the same costs in different cuts, and each stops
 * at a threshold, so they are kept apart until it is known which cut a view needs.
 */
#ifndef CG_SORT_PRINTED_TABLES_H
#define CG_SORT_PRINTED_TABLES_H

#include "cg-sort/context.h"

/* Starts zeroed. Keys are ids in `names`, as the report spells them. */
struct findings {
    enum { LAYOUT_UNKNOWN, LAYOUT_GROUPS, LAYOUT_CACHEGRIND, LAYOUT_CALLGRIND } layout;
    struct names names;
    struct tally pairs;            /* by struct function, whose home is the row's file */
    struct tally files, functions; /* by name: the groups' totals */
    struct tally lines;            /* by struct pair: file and line */
    struct tally calls;            /* by struct call, without objects */
    bool has_totals;
    int64_t totals[LIMIT_EVENTS];
    double share_sum; /* of the pairs */
};

uint32_t findings_name(struct findings *findings, struct span name);

/* A row may be printed twice, and counts once. False if it had other counts the first time. */
bool findings_set(struct tally *tally, struct span key, const int64_t *counts, size_t width);

bool findings_are_empty(const struct findings *findings);

/* Fills the tallies of the profile, whose events are set, and notes what is missing. */
void findings_apply(const struct findings *findings, struct profile *profile);

/* Leaves it empty and usable. */
void findings_free(struct findings *findings);

#endif
