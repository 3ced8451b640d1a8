/* The functions that folding hides, wholly or in part, so that a search can still count them. */
#ifndef DRAW_FLAME_HIDDEN_H
#define DRAW_FLAME_HIDDEN_H

#include "draw/flame.h"
#include "draw/flame/fold.h"

struct hidden_function {
    struct span frame;
    int64_t self, inclusive; /* in the whole tree */
    int64_t hidden;          /* the cost of the stacks in which it is only a folded frame */
};

/* The costliest first. The caller frees them. */
struct hidden_function *list_hidden_functions(const struct flame *flame,
                                              const struct folded_tree *folded, size_t *count);

#endif
