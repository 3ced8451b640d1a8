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

/* Starts zeroed but for the profile, which is borrowed. */
struct ledger {
    struct profile *profile;
    bool has_overflow;
    size_t count;
    struct ended_call calls[256];
};

/* The profile is complete only after this. */
void ledger_flush(struct ledger *ledger);

static inline void ledger_add(struct ledger *ledger, struct ended_call call)
{
    ledger->calls[ledger->count++] = call;
    if (ledger->count == COUNT_OF(ledger->calls))
        ledger_flush(ledger);
}

#endif
