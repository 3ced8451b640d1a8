/* Allocation that cannot fail: running out of memory ends the program with status 1. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/span.h"

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The caller frees what these return. None returns NULL, even for 0 bytes. */
void *emalloc(size_t size);
void *ecalloc(size_t count, size_t size);
void *erealloc(void *memory, size_t count, size_t size);
char *span_duplicate(struct span text); /* with a NUL added */

/* Lets each input reuse the last one's memory, which the system would take back and zero again. */
void memory_keep_freed(void);

/* For a library's own allocators: returns `memory` unless it is NULL. */
void *memory_checked(void *memory);

/* Makes room in `array` for `needed` elements, updating `capacity`. New elements are not zeroed. */
#define RESERVE(array, capacity, needed)                                                           \
    ((void)((needed) > (capacity) &&                                                               \
            ((array) = memory_grow((array), &(capacity), (needed), sizeof *(array)))))

void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size);

/* Many small allocations that never move and are freed together. Starts zeroed. */
struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
};

void *arena_allocate(struct arena *arena, size_t size);        /* aligned to 8, not zeroed */
struct span arena_copy(struct arena *arena, struct span text); /* a NUL follows the copy */
void arena_free(struct arena *arena);                          /* leaves it empty and usable */

#endif
