/* The diff as a table, below its totals. */
#ifndef PROF_DIFF_REPORT_H
#define PROF_DIFF_REPORT_H

#include "analysis/diff.h"
#include "prof-diff/gate.h"

/* Writes the rows of `view` and tests them, or the total, at the gate. Faults are reported. */
void write_diff(const struct comparison *comparison, struct diff *diff, const struct view *view,
                struct gate *gate);

/* For a table of changes in this cost. */
struct rows *open_diff_rows(const struct view *view, const struct header *header, const char *cost);

#endif
