/* One row's known costs over a series, and how noisy they are. */
#ifndef ANALYSIS_SERIES_COURSE_H
#define ANALYSIS_SERIES_COURSE_H

#include "profile/series/series.h"

/* Each array has `count` items. Amounts are in the series' units. */
struct course {
    const struct series *series;
    size_t row, count;
    size_t *runs;
    int64_t *costs;
    int64_t lowest, highest;

    /* After course_measure. */
    double *points; /* the costs on a scale on which noise of 5% is the same at any level */
    double *noise;  /* each point's standard deviation, as far as its neighbours show it */
    double knee;    /* the scale is linear below this amount, and logarithmic above */

    double *scratch;
    int64_t *sorted;
};

void course_open(struct course *course, const struct series *series);
void course_close(struct course *course);

/* `row` may be TOTAL_ROW. Returns whether it is chosen, and has costs in two runs. */
bool course_load(struct course *course, size_t row);

/* No point's noise is taken to be below `least_noise`, an amount above 0. */
void course_measure(struct course *course, double least_noise);

/* What a small amount comes to on the points' scale, at this point's level. */
double course_distance(const struct course *course, double amount, double point);

/* The costs' standard deviation, by their differences from run to run; 0 for a steady slope. */
double course_jitter(const struct course *course);

/* Of the costs from `start` up to `end`, and of the totals of their runs. */
struct cell course_median(const struct course *course, size_t start, size_t end);
double course_total(const struct course *course, size_t start, size_t end);

#endif
