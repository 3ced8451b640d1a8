/*
 * A stable sort by two numbers. It is a radix sort: with qsort, gprof-flat -v calls takes a third
 * longer, on 300,000 arcs as on 3 million.
 */
#ifndef COLLECTIONS_SORT_H
#define COLLECTIONS_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct sort_key {
    uint64_t major, minor;
    uint32_t item;
};

/* Rising; to have a key fall, give its complement. */
void sort_keys(struct sort_key *items, size_t count);

/* The bits of a double that is not negative are in the order of its value. */
static inline uint64_t key_of_double(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
