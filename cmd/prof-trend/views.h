/* The tables of a series. */
#ifndef PROF_TREND_VIEWS_H
#define PROF_TREND_VIEWS_H

#include "profile/series/series.h"

/* What moves by less than `min_share` percent of the total is left out. */
void write_steps(const struct view *view, const struct series *series, double min_share);
void write_growth(const struct view *view, const struct series *series, double min_share);

/* Of the total, or else of each chosen row. */
void write_series(const struct view *view, const struct series *series, bool is_of_rows);

#endif
