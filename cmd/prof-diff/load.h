/* From the operands to the two sides. */
#ifndef PROF_DIFF_LOAD_H
#define PROF_DIFF_LOAD_H

#include "prof-diff/side.h"

enum { OLD, NEW, SIDE_COUNT };

/* False, after a message, unless both were read whole and are of one kind. */
bool load_sides(struct side sides[SIDE_COUNT], struct terms *terms, const struct command *command);

#endif
