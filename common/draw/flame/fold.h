/*
 * Which frames of a tree are drawn. The others are folded into a frame (other) below their caller.
 */
#ifndef DRAW_FLAME_FOLD_H
#define DRAW_FLAME_FOLD_H

#include "profile/call_tree.h"

struct fold_limits {
    double min_share;   /* percent */
    uint64_t max_depth; /* 0 for any */
    size_t bytes;
    size_t bytes_per_frame;    /* apart from the digits of its costs */
    const struct names *known; /* the frames whose names take no more room */
};

struct flame_row {
    struct span frame;
    uint32_t depth; /* 0 for the root */
    int64_t cost, old;
};

struct folded_tree {
    const struct call_tree *tree; /* borrowed */
    struct flame_row *rows;       /* each before its callees */
    size_t count, capacity;
    size_t folded_count;
    int64_t folded_cost, largest_folded;

    double smallest;
    uint64_t deepest;
    uint32_t least_rank;
};

/* Keeps the costliest frames that fit. Free its rows. */
struct folded_tree fold_tree(const struct call_tree *tree, struct span root,
                             const struct fold_limits *limits);

bool is_drawn(const struct folded_tree *folded, const struct branch *branch);

/* A sentence for the reader, if anything was folded. */
void put_fold_note(struct buffer *out, const struct folded_tree *folded);

#endif
