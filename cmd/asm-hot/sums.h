/* Shares summed by a pair of ids, in order of first appearance. */
#ifndef ASM_HOT_SUMS_H
#define ASM_HOT_SUMS_H

#include "asm-hot/profile.h"

#include "collections/pairs.h"

/* Starts zeroed, but for the profile. */
struct sums {
    const struct asm_profile *profile;
    struct pairs keys;
    double *shares;
    size_t capacity;
};

void sums_add(struct sums *sums, struct pair key, const double *shares, double weight);

/* Valid until the next addition. */
static inline const double *sums_at(const struct sums *sums, size_t id)
{
    return &sums->shares[id * (sums->profile->event_count + 1)];
}

void sums_free(struct sums *sums);

#endif
