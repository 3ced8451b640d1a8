/* The frames of one direction of a flame graph, as they are to be drawn. */
#ifndef DRAW_FLAME_PLAN_H
#define DRAW_FLAME_PLAN_H

#include "draw/flame.h"
#include "draw/flame/fold.h"

struct flame_plan {
    struct folded_tree present;
    struct folded_tree vanished; /* stands to its right; without rows if nothing has */
    struct buffer note;          /* says what was folded */
    struct call_tree losses;     /* which `vanished` draws */
};

/* The plan must not move until it is closed. */
void flame_plan_open(struct flame_plan *plan, const struct flame *flame,
                     enum tree_direction direction, struct fold_limits limits);
void flame_plan_close(struct flame_plan *plan);

#endif
