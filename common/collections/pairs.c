#include "collections/pairs.h"

enum { FEWEST_SLOTS = 64 };

static void grow(struct pairs *pairs)
{
    pairs->slot_count = pairs->slot_count ? pairs->slot_count * 2 : FEWEST_SLOTS;
    free(pairs->slots);
    pairs->slots = memory_checked(
        pairs->slot_count < NO_ID ? calloc(pairs->slot_count, sizeof *pairs->slots) : NULL);
    for (uint32_t id = 0; id < pairs->count; id++)
        *pairs_slot(pairs, pairs->items[id].first, pairs->items[id].second) = id + 1;
}

uint32_t pairs_append(struct pairs *pairs, uint32_t first, uint32_t second)
{
    if (pairs->count >= pairs->slot_count / 2)
        grow(pairs);
    RESERVE(pairs->items, pairs->capacity, pairs->count + 1);

    uint32_t *slot = pairs_slot(pairs, first, second);

    pairs->items[pairs->count++] = (struct pair){first, second};
    *slot = (uint32_t)pairs->count;
    return *slot - 1;
}

void pairs_free(struct pairs *pairs)
{
    free(pairs->items);
    free(pairs->slots);
    *pairs = (struct pairs){0};
}
