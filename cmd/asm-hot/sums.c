#include "asm-hot/sums.h"

void sums_add(struct sums *sums, struct pair key, const double *shares, double weight)
{
    const size_t width = sums->profile->event_count + 1, count = sums->keys.count;
    const size_t id = pairs_add(&sums->keys, key.first, key.second);

    if (id == count) {
        RESERVE(sums->shares, sums->capacity, (count + 1) * width);
        memset(&sums->shares[id * width], 0, width * sizeof *sums->shares);
    }
    shares_add(sums->profile, &sums->shares[id * width], shares, weight);
}

void sums_free(struct sums *sums)
{
    pairs_free(&sums->keys);
    free(sums->shares);
}
