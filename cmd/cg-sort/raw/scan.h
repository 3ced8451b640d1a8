/* The hot loop: runs of ordinary cost lines, when no view asks for their positions. */
#ifndef CG_SORT_RAW_SCAN_H
#define CG_SORT_RAW_SCAN_H

#include "base/span.h"

#include <stdint.h>

/*
 * Takes whole lines of `positions` positions and up to `width` counts off the front of `lines`,
 * which come from input_lines. Stops at the first that is anything else, or is unusual in any way,
 * for the general reader to judge. Adds the counts to `sums`, which must start at 0 and cannot then
 * overflow. Returns how many lines it took.
 */
size_t scan_costs(struct span *lines, size_t positions, size_t width, int64_t *sums);

/* The same for one line, whose counts it stores. Returns the next line, or NULL. */
const char *scan_cost(const char *line, size_t positions, size_t width, int64_t *counts);

#endif
