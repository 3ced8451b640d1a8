/* The gutter of a listing, with an arrow for each jump that stays inside it. */
#ifndef DRAW_ARROWS_H
#define DRAW_ARROWS_H

#include "base/buffer.h"

enum { MOST_LANES = 64 };

struct arrow {
    size_t top, bottom; /* lines */
    size_t lane;
    bool leads_down;
};

/* Starts zeroed, but for `has_unicode`. */
struct gutter {
    bool has_unicode;
    struct arrow *arrows; /* by their top */
    size_t count, capacity, next;
    const struct arrow *lanes[MOST_LANES]; /* the latest in each */
    size_t width;
};

void gutter_add_jump(struct gutter *gutter, size_t line, size_t target);

/* After the last jump. A lane is used again once it is free. Jumps that find none are not drawn. */
void gutter_choose_lanes(struct gutter *gutter);

/* Call for each line in turn. */
void put_gutter(struct buffer *out, struct gutter *gutter, size_t line);

void gutter_close(struct gutter *gutter);

#endif
