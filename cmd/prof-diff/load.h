/* From the operands to the two sides. */
#ifndef LOAD_H
#define LOAD_H

#include "side.h"

enum { OLD, NEW, SIDE_COUNT };

/* False, after a message, unless both were read whole and are of one kind. */
bool load_sides(struct side sides[SIDE_COUNT], struct terms *terms, const struct command *command);

#endif
