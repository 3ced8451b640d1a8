/* HotSpot's scope comments, which say through which inlined calls an instruction was reached. */
#ifndef ASM_HOT_SCOPE_H
#define ASM_HOT_SCOPE_H

#include "asm-hot/profile.h"

struct scope_frame {
    struct span name;
    int64_t line; /* or UNKNOWN */
};

/* Finds "; - Class::method@12 (line 34)" in a comment. */
bool frame_find(struct span comment, struct scope_frame *frame);

/*
 * Gives each instruction of the region its stack, and a region without a title its function. False
 * if a stack is beyond the limit of frames; it is then left out.
 */
bool scopes_resolve(struct asm_profile *profile, struct region *region);

#endif
