#include "collections/sort.h"

#include "base/memory.h"

enum { FEW_ITEMS = 64, KEY_BITS = 64, DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS };

static bool precedes(const struct sort_key *a, const struct sort_key *b)
{
    return a->major != b->major ? a->major < b->major : a->minor < b->minor;
}

static void sort_by_insertion(struct sort_key *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct sort_key moved = items[i];
        size_t place = i;

        for (; place > 0 && precedes(&moved, &items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = moved;
    }
}

/* Bits are counted through the minor key and on into the major one. */
static size_t digit_at(const struct sort_key *item, unsigned bit)
{
    return ((bit < KEY_BITS ? item->minor : item->major) >> bit % KEY_BITS) % DIGIT_VALUES;
}

static void distribute(const struct sort_key *from, struct sort_key *to, size_t count, unsigned bit)
{
    size_t places[DIGIT_VALUES + 1] = {0};

    for (size_t i = 0; i < count; i++)
        places[digit_at(&from[i], bit) + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[places[digit_at(&from[i], bit)]++] = from[i];
}

static void sort_by_radix(struct sort_key *items, size_t count)
{
    struct sort_key *const spare = erealloc(NULL, count, sizeof *spare);
    struct sort_key *sorted = items, varying = {0};

    for (size_t i = 1; i < count; i++) {
        varying.major |= items[i].major ^ items[0].major;
        varying.minor |= items[i].minor ^ items[0].minor;
    }
    for (unsigned bit = 0; bit < 2 * KEY_BITS; bit += DIGIT_BITS) {
        if (digit_at(&varying, bit)) {
            struct sort_key *const other = sorted == items ? spare : items;

            distribute(sorted, other, count, bit);
            sorted = other;
        }
    }
    if (sorted != items)
        memcpy(items, sorted, count * sizeof *items);
    free(spare);
}

void sort_keys(struct sort_key *items, size_t count)
{
    if (count <= FEW_ITEMS)
        sort_by_insertion(items, count);
    else
        sort_by_radix(items, count);
}
