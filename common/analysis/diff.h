/* The two sides of a comparison, row against row. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "analysis/change.h"
#include "analysis/comparison.h"

enum { DELTA_COLUMN, OLD_COLUMN, NEW_COLUMN, PERCENT_COLUMN, FIRST_LABEL };

struct diff {
    const char *cost;
    struct header header; /* delta old new change_pct LABELS */
    bool has_total;       /* else the rows overlap, or had to be kept apart */
    struct change total;
    /* The current row. */
    struct change change;
    struct cell *cells;
    bool is_changed;
    bool has_partner; /* else only `side` has it */

    struct breakdown *sides[SIDE_COUNT];
    bool normalizes, has_overflowed;
    size_t side, row;
};

/*
 * By the terms with this index, which both sides must have. With `normalizes`, the old rows are
 * scaled to the new total. False, after a message, if they cannot be compared. Close it either way.
 */
bool diff_open(struct diff *diff, struct comparison *comparison, size_t terms, bool normalizes);

/* Goes to the next row of either side, changed or not. One that a side lacks costs 0 there. */
bool diff_next(struct diff *diff);

/* Goes back to before the first row. */
static inline void diff_rewind(struct diff *diff)
{
    diff->side = diff->row = 0;
}

/* Reports an overflow, if there was one. */
void diff_close(struct diff *diff);

#endif
