/* The two sides, row against row. */
#ifndef PROF_DIFF_COMPARE_H
#define PROF_DIFF_COMPARE_H

#include "prof-diff/gate.h"
#include "prof-diff/load.h"

/* Writes the rows of `view` and tests them, or the total, at the gate. Faults are reported. */
void compare(struct side sides[SIDE_COUNT], const struct view *view, struct gate *gate,
             bool normalizes);

#endif
