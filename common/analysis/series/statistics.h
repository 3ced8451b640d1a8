/* What the analyses of a series know about samples. */
#ifndef ANALYSIS_SERIES_STATISTICS_H
#define ANALYSIS_SERIES_STATISTICS_H

#include "base/decimal.h"

#include <stddef.h>

/* The chance of a false finding that every test here allows, over all rows together. */
#define SIGNIFICANCE 0.05

void sort_costs(int64_t *costs, size_t count);

/* Exact: a half takes one more decimal, where that fits. There is at least one cost. */
struct decimal median_of_sorted(const int64_t *costs, size_t count, int scale);

/* The lower of two middle values, so always one of them; 0 of none. Reorders the values. */
double low_median(double *values, size_t count);

/* The chance that Student's t with these degrees of freedom is at least so far from 0. */
double student_p_value(double t, size_t freedom);

#endif
