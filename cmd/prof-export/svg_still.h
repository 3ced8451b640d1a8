/* The flame graph as plain SVG, for a viewer without scripts. */
#ifndef PROF_EXPORT_SVG_STILL_H
#define PROF_EXPORT_SVG_STILL_H

#include "draw/flame.h"

enum { STILL_WIDTH = 1200 };

/* Draws it from `top` down, and returns where it ends. */
int put_still_flame(struct buffer *out, const struct flame *flame, const struct flame_names *names,
                    enum tree_direction direction, int top);

#endif
