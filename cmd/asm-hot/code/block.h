/* The disassembly of one method, stub or symbol, as HotSpot prints it; and listings cut from it. */
#ifndef ASM_HOT_CODE_BLOCK_H
#define ASM_HOT_CODE_BLOCK_H

#include "asm-hot/profile.h"

/* Without hsdis, HotSpot prints rows of so many bytes. */
enum { LONGEST_BYTE_ROW = 32 };

struct block {
    uint64_t first, last; /* the addresses of its first and last instruction */
    struct buffer text;
    bool is_native; /* its scopes are our own addition, and take up no margin */
};

/* Starts zeroed. They rise by address, and do not overlap. */
struct blocks {
    struct block *items;
    size_t count, capacity;
};

/* Finds `first` and `last` in the text. False if it holds no instruction. */
bool block_measure(struct block *block);

/* Takes over the block's text, and drops older blocks that it overlaps: addresses get reused. */
void blocks_add(struct blocks *blocks, struct block *block);

/* The first block that reaches between `start` and `end`, or NULL; valid until one is added. */
const struct block *blocks_find(const struct blocks *blocks, uint64_t start, uint64_t end);

void blocks_free(struct blocks *blocks);

/*
 * Adds to the profile's last region the lines from `start` to `end`, with `margin` more on either
 * side as JMH counts them, and the frames that complete the last scope.
 */
void block_list(const struct block *block, struct asm_profile *profile, uint64_t start,
                uint64_t end, uint64_t margin);

#endif
