/* The figures that a printed report leaves out, where they follow from those that it shows. */
#ifndef DMT_CAT_PRINTED_DEDUCE_H
#define DMT_CAT_PRINTED_DEDUCE_H

#include "dmt-cat/profile.h"

/* `all_calls` is what the method's callers give as its calls of both kinds, or UNKNOWN. */
void deduce_cost(struct method_cost *cost, int64_t all_calls, bool has_all_blocks);

/* Call after that. Completes the arcs, and compares the exclusive times with the total. */
void deduce_profile(struct trace *profile);

#endif
