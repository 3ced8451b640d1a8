/* The two sides, row against row. */
#ifndef COMPARE_H
#define COMPARE_H

#include "gate.h"
#include "load.h"

/* Writes the rows of `view` and tests them, or the total, at the gate. Faults are reported. */
void compare(struct side sides[SIDE_COUNT], const struct view *view, struct gate *gate,
             bool normalizes);

#endif
