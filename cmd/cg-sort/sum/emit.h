/* From a profile's tallies to the rows of a view. */
#ifndef CG_SORT_SUM_EMIT_H
#define CG_SORT_SUM_EMIT_H

#include "cg-sort/profile.h"
#include "cg-sort/sum/summary.h"

/* `tally` is the one that was kept for this view. */
void emit(struct summary *summary, const struct cg_profile *profile, size_t tally);

#endif
