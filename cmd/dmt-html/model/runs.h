/* A few costs over a series of runs, and their lasting steps: what the chart of runs draws. */
#ifndef DMT_HTML_MODEL_RUNS_H
#define DMT_HTML_MODEL_RUNS_H

#include "analysis/series/trend.h"
#include "dmt-html/model/sheet.h"

enum { MOST_RUN_LINES = 7 };

/* Starts zeroed, and has no runs then. */
struct run_chart {
    struct span *runs; /* their names */
    size_t run_count;
    const char *cost;                   /* the column's name, or "" */
    struct names lines;                 /* what each is of */
    struct cell *costs[MOST_RUN_LINES]; /* by line, then by run; empty where unknown */
    struct pairs steps;                 /* a line, and its first run at a new level */
    struct arena arena;
};

/* The total if it is wanted, then the rows with the greatest steps, then the costliest. */
void run_chart_from_series(struct run_chart *chart, const struct series *series,
                           const struct findings *steps, bool has_total);

/* A table of steps tells only the levels, and the runs at which they changed. */
void run_chart_from_steps(struct run_chart *chart, const struct slice *steps);

void run_chart_close(struct run_chart *chart);

/* Whether it is prof-trend's table of steps. */
static inline bool is_of_steps(const struct header *header)
{
    return header_column(header, "delta") == 0 && header_has(header, "before after source");
}

#endif
