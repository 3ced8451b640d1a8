/* The gutter of a listing, with an arrow for each jump that stays inside it. */
#ifndef ASM_HOT_REPORT_ARROWS_H
#define ASM_HOT_REPORT_ARROWS_H

#include "asm-hot/profile.h"

enum { MOST_LANES = 64 };

struct arrow {
    size_t top, bottom; /* lines of the profile */
    size_t lane;
    bool leads_down;
};

struct gutter {
    struct arrow *arrows; /* by their top */
    size_t count, capacity, next;
    const struct arrow *lanes[MOST_LANES]; /* the latest in each */
    size_t width;
};

/* A lane is used again once it is free. Jumps that find none are not drawn. */
void gutter_open(struct gutter *gutter, const struct asm_profile *profile,
                 const struct region *region);

/* Call for each line of the region in turn. */
void put_gutter(struct buffer *out, struct gutter *gutter, size_t line);

void gutter_close(struct gutter *gutter);

#endif
