/* Stacks turned upside down: each innermost frame first, and then its callers. */
#ifndef ANALYSIS_INVERT_H
#define ANALYSIS_INVERT_H

#include "profile/stacks.h"

/*
 * Opens `to` with the stacks of `from`, each of whose costs' magnitudes add up without
 * overflow. What `folding` would fold is never made, since inverted stacks share few prefixes.
 */
void stacks_invert(struct stacks *to, const struct stacks *from,
                   const struct stack_settings *folding);

#endif
