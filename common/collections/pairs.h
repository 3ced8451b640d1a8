/* Distinct pairs of numbers, such as arcs, numbered from 0 in order of first appearance. */
#ifndef COLLECTIONS_PAIRS_H
#define COLLECTIONS_PAIRS_H

#include "collections/names.h"

struct pair {
    uint32_t first, second;
};

/* Starts zeroed. */
struct pairs {
    struct pair *items; /* by id */
    size_t count, capacity;
    uint32_t *slots; /* an id plus one, or 0 */
    size_t slot_count;
};

/* The pair's slot, or the empty one where it belongs. There must be slots. */
static inline uint32_t *pairs_slot(const struct pairs *pairs, uint32_t first, uint32_t second)
{
    const uint64_t mixed = ((uint64_t)first << 32 | second) * FIBONACCI_HASH;
    const uint64_t hash = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;

    for (size_t i = (size_t)(hash >> 32);; i++) {
        uint32_t *slot = &pairs->slots[i & (pairs->slot_count - 1)];

        if (!*slot ||
            (pairs->items[*slot - 1].first == first && pairs->items[*slot - 1].second == second))
            return slot;
    }
}

/* NO_ID if it was never added. */
static inline uint32_t pairs_find(const struct pairs *pairs, uint32_t first, uint32_t second)
{
    return pairs->count ? *pairs_slot(pairs, first, second) - 1 : NO_ID;
}

/* The pair must be new. */
uint32_t pairs_append(struct pairs *pairs, uint32_t first, uint32_t second);

/* The pair's id. A new pair gets the id that pairs->count had. */
static inline uint32_t pairs_add(struct pairs *pairs, uint32_t first, uint32_t second)
{
    const uint32_t id = pairs_find(pairs, first, second);

    return id != NO_ID ? id : pairs_append(pairs, first, second);
}

/* Leaves the set empty and usable. */
void pairs_free(struct pairs *pairs);

#endif
