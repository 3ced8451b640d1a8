/* A frame's label and colour. */
#ifndef DRAW_FLAME_LOOK_H
#define DRAW_FLAME_LOOK_H

#include "draw/flame.h"

enum { LONGEST_FLAME_NAME = 8192, LONGEST_LABEL = 200, NO_HUE = -1, STRONGEST_SHADE = 4 };

struct flame_function describe_frame(const struct flame_names *names, struct span frame);

/* A narrow frame shows only `own`, which is the method. */
struct flame_label {
    struct span scope, own;
};

/* The label may lie in `scratch`. */
struct flame_label label_of(const struct flame_function *function, struct buffer *scratch);

/* The same warm hue for a whole class or namespace. A name in brackets is no function. */
int hue_of(struct span name);

/* How much a cost grew, up to STRONGEST_SHADE; negative if it shrank. */
int shade_of(int64_t cost, int64_t old);

/* At most `size` bytes, cut between characters. */
struct span first_bytes(struct span text, size_t size);

#endif
