/* What happened to the rows of a series: lasting steps, and growth. */
#ifndef ANALYSIS_SERIES_TREND_H
#define ANALYSIS_SERIES_TREND_H

#include "analysis/change.h"
#include "profile/series/series.h"

/* The percentage of the total that a row must move by, unless the user says otherwise. */
#define USUAL_TREND_SHARE 0.1

struct finding {
    size_t row; /* of the series, or TOTAL_ROW */
    struct change change;
    size_t run;         /* of a step: the first at the new level */
    struct cell rising; /* of growth: the percentage of moves that were upward */
    bool is_steady;     /* of growth: it rises throughout, as a leak does */
};

/* Starts zeroed. In the order in which they are shown. */
struct findings {
    struct finding *items;
    size_t count, capacity;
};

/*
 * The lasting changes of the chosen rows, the greatest first. `recent` gets those in the last runs,
 * which cannot have lasted yet.
 */
void find_steps(struct findings *steps, struct findings *recent, const struct series *series,
                double min_share);

/* First against last. The steady functions come first, and then the greatest. */
void find_growth(struct findings *growth, const struct series *series, double min_share);

/* These two are for the functions above. A change that overflows is reported and left out. */
void findings_add(struct findings *findings, struct finding finding, struct cell old,
                  struct cell new);
void findings_sort(struct findings *findings, const struct series *series);

void findings_free(struct findings *findings);

#endif
