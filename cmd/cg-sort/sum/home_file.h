/* Cachegrind and reports cannot tell inlined code from a namesake, so a name gets one home. */
#ifndef CG_SORT_SUM_HOME_FILE_H
#define CG_SORT_SUM_HOME_FILE_H

#include "cg-sort/profile.h"

/* For each name, the entry of `sites` that holds most of its cost. The caller frees it. */
uint32_t *homes_find(const struct cg_profile *profile, const struct tally *sites);

/* (other) has no home. */
struct cg_function home_of(const uint32_t *homes, const struct cg_profile *profile,
                           const struct tally *sites, uint32_t name);

/* Says so if files that match hold costs of functions whose home does not. */
void note_cost_away_from_home(const struct cg_profile *profile, const struct tally *sites,
                              const struct pattern *files);

#endif
