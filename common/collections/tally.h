/* Counts by key. A key is a struct without padding, and all of one tally are of one type. */
#ifndef COLLECTIONS_TALLY_H
#define COLLECTIONS_TALLY_H

#include "base/decimal.h"
#include "collections/pairs.h"

#define KEY(object) ((struct span){(const char *)&(object), sizeof(object)})

/* Starts zeroed, but for `width`. Entries are numbered from 0 in order of first appearance. */
struct tally {
    size_t width; /* counts for each entry */
    struct names keys;
    union {
        int64_t *counts;
        double *shares; /* a tally holds either these or counts */
    };
    size_t capacity;
};

/* A new entry's counts are 0. */
uint32_t tally_entry(struct tally *tally, struct span key);

static inline uint32_t tally_size(const struct tally *tally)
{
    return (uint32_t)tally->keys.count;
}

/* Valid until the next entry is made. */
static inline int64_t *tally_counts(const struct tally *tally, uint32_t entry)
{
    return &tally->counts[entry * tally->width];
}

static inline double *tally_shares(const struct tally *tally, uint32_t entry)
{
    return &tally->shares[entry * tally->width];
}

/* Copies the entry's key to `key`. */
static inline void tally_key(const struct tally *tally, uint32_t entry, void *key)
{
    memcpy(key, tally->keys.items[entry].data, tally->keys.items[entry].size);
}

/* The key of a tally by struct pair. */
static inline struct pair tally_pair(const struct tally *tally, uint32_t entry)
{
    struct pair key;

    memcpy(&key, tally->keys.items[entry].data, sizeof key);
    return key;
}

/* False if a sum overflows; the counts then mean nothing. */
bool tally_add(struct tally *tally, struct span key, const int64_t *counts);

/* Gives every entry one more count, of 0, at this place. */
void tally_insert(struct tally *tally, size_t at);

/* Leaves it empty and usable. */
void tally_free(struct tally *tally);

/* As tally_add, for `width` counts anywhere. */
bool counts_add(int64_t *sums, const int64_t *counts, size_t width);
bool counts_subtract(int64_t *sums, const int64_t *counts, size_t width);

/* These two take `rows` of `width` counts. The first needs room for one more in each. */
void counts_insert(int64_t *counts, size_t rows, size_t width, size_t at);
bool counts_multiply(int64_t *counts, size_t rows, size_t width, size_t at, int64_t factor);

static inline bool counts_are_zero(const int64_t *counts, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (counts[i])
            return false;
    return true;
}

#endif
