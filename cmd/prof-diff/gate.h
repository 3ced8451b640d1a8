/* --fail-above, --each and --min-delta. */
#ifndef PROF_DIFF_GATE_H
#define PROF_DIFF_GATE_H

#include "analysis/change.h"

/* Starts zeroed, but for the first five members. */
struct gate {
    const char *limit_text; /* as it was typed; NULL if there is no gate */
    struct decimal limit, min_delta;
    bool is_percent, is_for_each;

    /* Private. */
    uint64_t exceeding, unknown;
    struct change worst;
    struct buffer worst_name;
};

/* Tests the total, or a row with its labels. */
void gate_test(struct gate *gate, const struct change *change, const struct cell *labels,
               size_t label_count);

/* Says in one line what grew too much, which makes the status 3; and frees what the gate holds. */
void gate_conclude(struct gate *gate, const char *cost);

#endif
