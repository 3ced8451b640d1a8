/* Distinct strings, numbered from 0 in order of first appearance. Any bytes make a name. */
#ifndef COLLECTIONS_NAMES_H
#define COLLECTIONS_NAMES_H

#include "base/memory.h"

#include <stdint.h>

/* The function that stands for what is unknown, or was left below a threshold. */
#define OTHER_NAME "(other)"

/* What every tool calls a function that has no name, as valgrind does. */
#define UNKNOWN_NAME "???"

/* The root of a tree, which stands for the whole profile. */
#define ALL_NAME "(all)"

/* With its tree, these make up a heap snapshot's total. */
#define HEAP_OVERHEAD_NAME "(heap overhead)"
#define THREAD_STACKS_NAME "(stacks)"

/* A thread's time outside any traced method. */
#define TOPLEVEL_NAME "(toplevel)"

/* Whether a tool made the name up. No option renames, hides or focuses on such a frame. */
static inline bool is_invented(struct span name)
{
    return span_starts(name, "(") &&
           (span_is(name, OTHER_NAME) || span_is(name, ALL_NAME) || span_is(name, TOPLEVEL_NAME) ||
            span_is(name, HEAP_OVERHEAD_NAME) || span_is(name, THREAD_STACKS_NAME));
}

#define NO_ID UINT32_MAX

/* Starts zeroed. */
struct names {
    struct span *items; /* by id; each is followed by a NUL, and lasts until names_free */
    size_t count, capacity;
    struct name_slot *slots;
    size_t slot_count;
    struct arena arena;
};

/* The name's id. A new name is copied, and gets the id that names->count had. */
uint32_t names_add(struct names *names, struct span name);

/* NO_ID if it was never added. */
uint32_t names_find(const struct names *names, struct span name);

/* The same for many at once, which in a large set is faster: their cache misses overlap. */
void names_find_all(const struct names *names, const struct span *wanted, size_t count,
                    uint32_t *ids);

enum { NAMES_BATCH = 64 }; /* enough of them at a time */

/* Leaves the set empty and usable. */
void names_free(struct names *names);

#endif
