/* Stacks laid out for writing: each frame before its callees, and siblings by name. */
#ifndef PROF_EXPORT_TREE_H
#define PROF_EXPORT_TREE_H

#include "profile/stacks.h"

struct branch {
    uint32_t frame; /* in tree->frames */
    uint32_t depth; /* 0 for an outermost caller */
    int64_t self, inclusive;
};

struct tree {
    const struct names *frames; /* borrowed from the stacks */
    struct branch *branches;    /* only those that lead to a cost */
    size_t count;
    uint32_t height; /* the greatest depth plus one */
    int64_t total;
    int64_t largest; /* the greatest magnitude of any amount */
    bool has_negative_costs;
};

/* Folds the stacks first, as stacks_fold does. */
struct tree tree_from_stacks(struct stacks *stacks, double min_share);
void tree_free(struct tree *tree);

/* Numbers the frames that occur from 0, in order of appearance. The others get NO_ID. */
struct frame_numbers {
    uint32_t *of_frame, *frames; /* each is the other's inverse */
    uint32_t count;
};

struct frame_numbers tree_number_frames(const struct tree *tree);
void frame_numbers_free(struct frame_numbers *numbers);

#endif
