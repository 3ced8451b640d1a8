/* Two sides of repeated runs, row against row: medians, spread and significance. */
#ifndef PROF_DIFF_MEDIANS_H
#define PROF_DIFF_MEDIANS_H

#include "analysis/change.h"
#include "analysis/comparison.h"
#include "profile/series/series.h"

struct median_row {
    const struct series *series; /* that has its labels */
    size_t row;
    struct change change;  /* unknown if any run does not know its cost; then the rest is 0 */
    struct decimal pooled; /* the median over both sides */
    struct cell spread;    /* the wider interquartile range, as a percentage of its median */
    double p_value;
};

struct medians {
    struct median_row *rows; /* the chosen ones of either side */
    size_t count;
    struct median_row total;
    /* For heaps: with what larger snapshots without a tree hold, and that by itself. */
    struct median_row true_total, unattributed;
};

/*
 * With `normalizes`, the rows of every run are scaled to the new side's median total. False, after
 * a message, on overflow. Free them either way.
 */
bool medians_find(struct medians *medians, const struct series sides[SIDE_COUNT], bool normalizes);
void medians_free(struct medians *medians);

#endif
