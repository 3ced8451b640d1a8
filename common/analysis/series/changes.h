/* Which changes of one row's level are more than noise, and came at once. */
#ifndef ANALYSIS_SERIES_CHANGES_H
#define ANALYSIS_SERIES_CHANGES_H

#include "analysis/series/course.h"

/* Points from `start` up to `end`. The sums are over those that are no outliers. */
struct level {
    size_t start, end;
    double count, mean, squares; /* around the mean */
    double middle, width, tilt;  /* the mean place, the squares around it, and the products */
    double p_value;              /* of the change from the level before */
    bool is_step;                /* that change was abrupt */
};

struct level_search {
    const struct course *course; /* measured */
    double row_count;            /* of those that are searched, each a chance to err */
    double sample;               /* no cost is known more closely than this; 0 for exact counts */

    struct level *levels; /* the result; with room for one for each run */
    size_t count;
};

/* Finds levels, each of which differs significantly from the one before. */
void search_levels(struct level_search *search);

/* How many points at the end have left the last level, too few to be one. Mostly 0. */
size_t count_departed(const struct level_search *search);

/* Whether the change that starts this level may as well have come at that point. */
bool may_start_at(const struct level_search *search, size_t level, size_t point);

#endif
