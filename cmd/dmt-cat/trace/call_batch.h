/*
 * Calls that have ended, added to the profile in batches. Their methods, arcs and stacks lie all
 * over memory, and in a loop without branches that cannot be predicted, the cache misses overlap.
 */
#ifndef DMT_CAT_TRACE_CALL_BATCH_H
#define DMT_CAT_TRACE_CALL_BATCH_H

#include "dmt-cat/profile.h"

struct ended_call {
    uint32_t method, caller, stack;
    uint8_t kind, caller_kind; /* enum call_kind */
    int64_t self, length;
};

enum { CALLS_IN_BATCH = 256 };

/* Starts zeroed but for the profile, which is borrowed. */
struct call_batch {
    struct trace *profile;
    bool has_overflow;
    size_t count;
    struct ended_call calls[CALLS_IN_BATCH];
};

/* The profile is complete only after this. */
void batch_flush(struct call_batch *batch);

static inline void batch_add(struct call_batch *batch, struct ended_call call)
{
    batch->calls[batch->count++] = call;
    if (batch->count == COUNT_OF(batch->calls))
        batch_flush(batch);
}

#endif
