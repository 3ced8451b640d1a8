#include "collections/names.h"

enum { FEWEST_SLOTS = 64 };

struct name_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 in an empty slot */
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * FIBONACCI_HASH;
    return hash ^ hash >> 32;
}

static uint32_t hash_of(struct span name)
{
    uint64_t hash = name.size, word = 0;

    if (name.size < sizeof word) {
        for (size_t i = 0; i < name.size; i++)
            word = word << 8 | (unsigned char)name.data[i];
    } else {
        for (size_t i = 0; i + sizeof word < name.size; i += sizeof word) {
            memcpy(&word, name.data + i, sizeof word);
            hash = mix(hash, word);
        }
        memcpy(&word, span_end(name) - sizeof word, sizeof word);
    }
    return (uint32_t)mix(mix(hash, word), 0);
}

/* The name's slot, or the empty one where it belongs. */
static struct name_slot *find_slot(const struct names *names, struct span name, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct name_slot *slot = &names->slots[i & (names->slot_count - 1)];

        if (!slot->id_plus_one ||
            (slot->hash == hash && span_equal(names->items[slot->id_plus_one - 1], name)))
            return slot;
    }
}

static void grow(struct names *names)
{
    const size_t count = names->slot_count ? names->slot_count * 2 : FEWEST_SLOTS;
    struct name_slot *slots = memory_checked(count < NO_ID ? calloc(count, sizeof *slots) : NULL);

    for (size_t i = 0; i < names->slot_count; i++) {
        size_t at = names->slots[i].hash;

        if (!names->slots[i].id_plus_one)
            continue;
        while (slots[at & (count - 1)].id_plus_one)
            at++;
        slots[at & (count - 1)] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

uint32_t names_add(struct names *names, struct span name)
{
    const uint32_t hash = hash_of(name);

    if (names->count >= names->slot_count / 2)
        grow(names);

    struct name_slot *slot = find_slot(names, name, hash);

    if (!slot->id_plus_one) {
        RESERVE(names->items, names->capacity, names->count + 1);
        names->items[names->count++] = arena_copy(&names->arena, name);
        *slot = (struct name_slot){hash, (uint32_t)names->count};
    }
    return slot->id_plus_one - 1;
}

uint32_t names_find(const struct names *names, struct span name)
{
    return names->count ? find_slot(names, name, hash_of(name))->id_plus_one - 1 : NO_ID;
}

/* The first name with this hash; failing that, any. Only what to prefetch depends on it. */
static const struct span *likely_item(const struct names *names, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        const struct name_slot *slot = &names->slots[i & (names->slot_count - 1)];

        if (!slot->id_plus_one || slot->hash == hash)
            return &names->items[slot->id_plus_one ? slot->id_plus_one - 1 : 0];
    }
}

void names_find_all(const struct names *names, const struct span *wanted, size_t count,
                    uint32_t *ids)
{
    uint32_t *const hashes = ids;

    if (!names->count) {
        memset(ids, 0xff, count * sizeof *ids);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(wanted[i]);
        __builtin_prefetch(&names->slots[hashes[i] & (names->slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(likely_item(names, hashes[i]));
    for (size_t i = 0; i < count; i++) {
        const struct span *item = likely_item(names, hashes[i]);

        __builtin_prefetch(item->data);
        __builtin_prefetch(item->data + item->size);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = find_slot(names, wanted[i], hashes[i])->id_plus_one - 1;
}

void names_free(struct names *names)
{
    free(names->items);
    free(names->slots);
    arena_free(&names->arena);
    *names = (struct names){0};
}
