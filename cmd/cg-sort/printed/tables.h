/*
 * What one printed report says. Its tables group the same costs in different ways, and each stops
 * at a threshold, so they are kept apart until it is known which of them a view needs.
 */
#ifndef CG_SORT_PRINTED_TABLES_H
#define CG_SORT_PRINTED_TABLES_H

#include "cg-sort/context.h"

/* Starts zeroed. Keys are ids in `names`, as the report spells them. */
struct printed_tables {
    enum { LAYOUT_UNKNOWN, LAYOUT_GROUPS, LAYOUT_CACHEGRIND, LAYOUT_CALLGRIND } layout;
    struct names names;
    struct tally pairs;            /* by struct cg_function, whose home is the row's file */
    struct tally files, functions; /* by name: the groups' totals */
    struct tally lines;            /* by struct pair: file and line */
    struct tally calls;            /* by struct cg_call, without objects */
    struct tally rows;             /* by their text, to know one that comes again */
    bool has_totals, has_files;
    double least_total, most_total; /* that the rows' shares allow; 0 if they have none */
    int64_t totals[LIMIT_EVENTS];
    double share_sum; /* of the pairs */
};

uint32_t printed_name(struct printed_tables *printed, struct span name);

/* A row may be printed twice, and counts once. False if it had other counts the first time. */
bool printed_set(struct tally *tally, struct span key, const int64_t *counts, size_t width);

bool printed_are_empty(const struct printed_tables *printed);

/* Fills the tallies of the profile, whose events are set, and notes what is missing. */
void printed_apply(const struct printed_tables *printed, struct cg_profile *profile);

/* Leaves it empty and usable. */
void printed_free(struct printed_tables *printed);

#endif
