#include "collections/tally.h"

uint32_t tally_entry(struct tally *tally, struct span key)
{
    const size_t size = tally->keys.count;
    const uint32_t entry = names_add(&tally->keys, key);

    if (entry == size) {
        RESERVE(tally->counts, tally->capacity, (size + 1) * tally->width);
        memset(tally_counts(tally, entry), 0, tally->width * sizeof *tally->counts);
    }
    return entry;
}

bool tally_add(struct tally *tally, struct span key, const int64_t *counts)
{
    return counts_add(tally_counts(tally, tally_entry(tally, key)), counts, tally->width);
}

void tally_insert(struct tally *tally, size_t at)
{
    RESERVE(tally->counts, tally->capacity, tally->keys.count * (tally->width + 1));
    counts_insert(tally->counts, tally->keys.count, tally->width++, at);
}

void tally_free(struct tally *tally)
{
    names_free(&tally->keys);
    free(tally->counts);
    *tally = (struct tally){.width = tally->width};
}

bool counts_add(int64_t *sums, const int64_t *counts, size_t width)
{
    bool overflows = false;

    for (size_t i = 0; i < width; i++)
        overflows |= __builtin_add_overflow(sums[i], counts[i], &sums[i]);
    return !overflows;
}

bool counts_subtract(int64_t *sums, const int64_t *counts, size_t width)
{
    bool overflows = false;

    for (size_t i = 0; i < width; i++)
        overflows |= __builtin_sub_overflow(sums[i], counts[i], &sums[i]);
    return !overflows;
}

void counts_insert(int64_t *counts, size_t rows, size_t width, size_t at)
{
    for (size_t to = rows * (width + 1), from = rows * width; to-- > 0;)
        counts[to] = to % (width + 1) == at ? 0 : counts[--from];
}

bool counts_multiply(int64_t *counts, size_t rows, size_t width, size_t at, int64_t factor)
{
    bool overflows = false;

    for (size_t i = at; i < rows * width; i += width)
        overflows |= __builtin_mul_overflow(counts[i], factor, &counts[i]);
    return !overflows;
}
