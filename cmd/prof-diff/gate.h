/* --fail-above, --each and --min-delta. */
#ifndef PROF_DIFF_GATE_H
#define PROF_DIFF_GATE_H

#include "analysis/change.h"

enum { MOST_LIMITS = 16 };

struct limit {
    const char *text; /* as it was typed */
    struct decimal amount;
    bool is_percent;
};

/* Starts zeroed, but for the first four members. Without limits there is no gate. */
struct gate {
    struct limit limits[MOST_LIMITS];
    size_t limit_count;
    struct decimal min_delta;
    bool is_for_each;

    /* Private. */
    uint64_t exceeding, unknown;
    struct change worst;
    struct buffer worst_name, unknown_name;
};

/* The first limit that a known change exceeds, or NULL. */
const struct limit *gate_broken_limit(const struct gate *gate, const struct change *change);

/* Tests the total, or a row with its labels. */
void gate_test(struct gate *gate, const struct change *change, const struct cell *labels,
               size_t label_count);

/* Says what grew too much or could not be tested, which sets the status; and frees the gate. */
void gate_conclude(struct gate *gate, const char *cost);

#endif
