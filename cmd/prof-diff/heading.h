/* What people read above the table: the gate's verdict, and the two totals. */
#ifndef PROF_DIFF_HEADING_H
#define PROF_DIFF_HEADING_H

#include "analysis/comparison.h"
#include "prof-diff/gate.h"

struct diff_heading {
    const char *cost;
    const char *names[SIDE_COUNT];
    const struct change *total; /* NULL if the rows have none */
    const char *evidence;       /* what follows the total's change */
    bool normalizes;
};

/* Whether the output has a heading: it is for a terminal or in Markdown, and has headers. */
bool has_heading(const struct command *command);

/* The gate has done its tests. */
void write_heading(const struct diff_heading *heading, const struct gate *gate);

#endif
