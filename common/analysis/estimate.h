/*
 * Stacks guessed from a call graph: a function's callees are spread over its callers, in proportion
 * to what each caller spent in it. A cycle is one frame.
 */
#ifndef ANALYSIS_ESTIMATE_H
#define ANALYSIS_ESTIMATE_H

#include "profile/profile.h"

struct estimate {
    struct stacks stacks;
    bool *is_guessed; /* by node: the graph does not prove its inclusive cost */
    size_t count, capacity;
};

/*
 * Of a finished profile's graph, in which no cost is negative. Bottom up, a focus gives the callers
 * of the functions that match. No stack is made that the settings would fold, nor any below a
 * thousandth of a percent, so the time does not depend on how many paths there are.
 */
void estimate_open(struct estimate *estimate, const struct profile *profile,
                   const struct stack_settings *settings, bool is_bottom_up);
void estimate_close(struct estimate *estimate);

#endif
