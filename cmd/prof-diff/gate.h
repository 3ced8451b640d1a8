/* --fail-above, --each and --min-delta. */
#ifndef PROF_DIFF_GATE_H
#define PROF_DIFF_GATE_H

#include "analysis/change.h"

enum { MOST_LIMITS = 16 };

/* Why a row is marked under --each. */
#define ABOVE_LIMIT "above the limit"

struct limit {
    const char *text; /* as it was typed */
    struct decimal amount;
    bool is_percent;
};

/* Starts zeroed, but for the first five members. Without limits there is no gate. */
struct gate {
    struct limit limits[MOST_LIMITS];
    size_t limit_count;
    struct decimal min_delta;
    bool is_for_each;
    bool is_of_runs; /* it is shown medians, and only those that differ significantly */

    uint64_t exceeding;

    /* Private. */
    uint64_t unknown;
    struct change worst;
    struct buffer worst_name, unknown_name, objection;
};

enum gate_outcome { GATE_PASSED, GATE_FAILED, GATE_UNDECIDED };

/* The first limit that a known change exceeds, or NULL. */
const struct limit *gate_broken_limit(const struct gate *gate, const struct change *change);

/* Whether the known change of a part would by itself take this total above a limit. */
bool gate_is_broken_by(const struct gate *gate, const struct change *part,
                       const struct change *total);

/* Tests the total, or a row with its labels. Returns whether it broke a limit. */
bool gate_test(struct gate *gate, const struct change *change, const struct cell *labels,
               size_t label_count);

/* The gate cannot pass, because of what it could not measure. The first reason is kept. */
void gate_object(struct gate *gate, const char *format, ...) PRINTF_LIKE(2, 3);

/* After the tests: why to mark a row with this change, which is part of that total; or NULL. */
const char *gate_mark(const struct gate *gate, const struct change *row,
                      const struct change *total);

/* After the tests. Adds the reason to `out`, in words that are safe on a terminal. */
enum gate_outcome gate_verdict(const struct gate *gate, const char *cost, struct buffer *out);

/* Says what grew too much or could not be tested, which sets the status; and frees the gate. */
void gate_conclude(struct gate *gate, const char *cost);

#endif
