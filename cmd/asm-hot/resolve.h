/* What follows from a profile's listings, once they have been read. */
#ifndef ASM_HOT_RESOLVE_H
#define ASM_HOT_RESOLVE_H

#include "asm-hot/profile.h"

/* JMH's default: sampled addresses further apart than this lie in different regions. */
enum { USUAL_MERGE_MARGIN = 32 };

/*
 * Links jumps, resolves scopes, marks repeated lines, weighs and sums the regions, and hands the
 * profile to the consumer.
 */
void asm_finish(struct asm_profile *profile, const struct asm_request *request);

/* The profile has one entry for each region. Sorts them, and adds the other tables and totals. */
void tables_complete(struct asm_profile *profile);

/* The first event's share in a region's listing, with the unplaced; `slack` bounds its rounding. */
double listed_share(const struct asm_profile *profile, const struct region *region, double *slack);

#endif
