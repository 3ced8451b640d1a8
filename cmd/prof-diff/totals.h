/* The gate on the two totals, which for heaps may not be those of the rows. */
#ifndef PROF_DIFF_TOTALS_H
#define PROF_DIFF_TOTALS_H

#include "analysis/diff.h"
#include "prof-diff/gate.h"

#define UNSEEN_GROWTH                                                                              \
    "in a snapshot without a tree, which the rows do not show; gate on the total of two "          \
    "profiles, or record with --detailed-freq=1"

/* Before the rows. False, after a message, if the total is to be tested and means nothing. */
bool can_test_total(const struct gate *gate, const struct column *cost, bool has_total,
                    bool is_filtered);

/* After them. `has_changed` is whether any row did. */
void test_total(struct gate *gate, const struct comparison *comparison, const struct diff *diff,
                bool has_changed);

#endif
