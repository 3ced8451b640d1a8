/*
 * Divides a series into constant levels, by Fearnhead and Rigaill's "Changepoint detection in the
 * presence of outliers" (2019): least squares with each point's loss capped, and a penalty for each
 * change. The levels are taken from the points themselves.
 */
#ifndef ANALYSIS_SERIES_LEVELS_H
#define ANALYSIS_SERIES_LEVELS_H

#include <stddef.h>

/* The fewest points of a level; the first needs one less, as it need not have lasted. */
enum { LASTING_RUNS = 3 };

/*
 * `noise` is each point's standard deviation, above 0; the penalty is in squares of it. Fills in
 * where each level starts and, after those, `count`; so `starts` needs room for count + 1. Returns
 * the number of levels.
 */
size_t find_levels(const double *points, const double *noise, size_t count, double penalty,
                   size_t *starts);

#endif
