/* The gate on the two totals, which for heaps may not be those of the rows. */
#ifndef PROF_DIFF_TOTALS_H
#define PROF_DIFF_TOTALS_H

#include "analysis/diff.h"
#include "prof-diff/gate.h"

/* Before the rows. False, after a message, if the total is to be tested and means nothing. */
bool can_test_total(const struct gate *gate, const struct comparison *comparison,
                    const struct diff *diff);

/* After them. `has_changed` is whether any row did. */
void test_total(struct gate *gate, const struct comparison *comparison, const struct diff *diff,
                bool has_changed);

#endif
