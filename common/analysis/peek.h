/* One function's callers, its own cost and its callees. */
#ifndef ANALYSIS_PEEK_H
#define ANALYSIS_PEEK_H

#include "profile/profile.h"

enum peek_role { AS_CALLER, AS_SELF, AS_CALLEE };

struct peek_row {
    enum peek_role role;
    uint32_t function; /* in the profile's graph; NO_ID for those that were folded together */
    int64_t cost;
    bool has_cost, is_estimated;
    struct known_count calls;
};

/* Starts zeroed, but for the profile, which is finished and has a graph. */
struct peek {
    const struct profile *profile;
    struct peek_row *rows; /* by role, and then the costliest first */
    size_t count, capacity;
    struct lists callers, callees;
};

/* Replaces the rows. Calls with under `min_share` percent of the function's cost are folded. */
void peek_at(struct peek *peek, uint32_t function, double min_share);

/* The same for the function's cycle: its callers, its members, and their other callees. */
void peek_at_cycle(struct peek *peek, uint32_t function);
void peek_free(struct peek *peek);

#endif
