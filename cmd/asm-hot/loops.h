/*
 * The true loops of a listing. A backward jump alone makes none: slow paths jump back to rejoin.
 * A loop is a jump target and all that lies on a cycle through it, without passing above it.
 */
#ifndef ASM_HOT_LOOPS_H
#define ASM_HOT_LOOPS_H

#include "asm-hot/profile.h"

struct loop {
    const struct region *region;
    const struct line *first, *last;
    int64_t length;
    const double *shares; /* valid during the call */
};

/* Calls `take` for each loop, inner ones first; their instructions count in the outer ones too. */
void loops_find(const struct asm_profile *profile, const struct region *region,
                void (*take)(const struct loop *loop, void *context), void *context);

#endif
