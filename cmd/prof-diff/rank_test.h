/*
 * Mann and Whitney's U test, two-sided, as benchstat applies it: exact for up to 50 runs a side, or
 * 25 if some are equal; beyond that by the normal distribution, corrected for ties and continuity.
 */
#ifndef PROF_DIFF_RANK_TEST_H
#define PROF_DIFF_RANK_TEST_H

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed, but for the sizes of the two samples, which are at least 1. */
struct rank_test {
    size_t old_count, new_count;

    /* Private. */
    size_t *ties;          /* how many values are equal, for each in rising order */
    double *untied, *tied; /* the number of orders that give each 2U; the first is kept */
};

/* Both samples are sorted. */
double rank_test_p_value(struct rank_test *test, const int64_t *old, const int64_t *new);

/* What two samples of these sizes give when they do not overlap at all. */
double least_p_value(size_t old_count, size_t new_count);

void rank_test_free(struct rank_test *test);

#endif
