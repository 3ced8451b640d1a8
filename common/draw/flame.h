/*
 * The flame graph, for a page and for a picture of its own: outermost callers on top, the costliest
 * sibling first. Its order and colours are decided here, and flame.js draws it at any zoom.
 */
#ifndef DRAW_FLAME_H
#define DRAW_FLAME_H

#include "profile/call_tree.h"
#include "text/measure.h"

struct flame {
    const struct call_tree *tree; /* by cost, and without negative ones */
    struct measure measure;
    /* Optional: writes the anchor that a frame of this name links to, if any. */
    void (*put_anchor)(struct buffer *out, struct span name, const void *context);
    const void *context;
};

/* The JSON that flame.js takes. It can stand as it is in a script element or a CDATA section. */
void put_flame_data(struct buffer *out, const struct flame *flame);

/* The same frames in SVG, for a viewer without scripts, from `top` down. */
void put_flame_still(struct buffer *out, const struct flame *flame, int top);
int flame_still_height(const struct flame *flame);
enum { FLAME_STILL_WIDTH = 1200 };

/* flame.css and flame.js. */
void put_flame_style(struct buffer *out);
void put_flame_script(struct buffer *out);

#endif
