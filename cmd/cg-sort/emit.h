/* From a profile's tallies to the rows of a view. */
#ifndef CG_SORT_EMIT_H
#define CG_SORT_EMIT_H

#include "profile.h"
#include "summary.h"

/* What a tally must tell apart for this view, its --by and its filters. */
unsigned emit_facets(const struct summary *summary);

/* `sites` is such a tally. */
void emit(struct summary *summary, const struct profile *profile, const struct tally *sites);

#endif
