/*
 * Counts by source line, packed. A profile has many lines and small counts, so a line takes some
 * 7 bytes here where a tally of 13 events takes 170.
 */
#ifndef CG_SORT_LINE_LIST_H
#define CG_SORT_LINE_LIST_H

#include "base/buffer.h"
#include "base/limits.h"

#include <stdint.h>

enum { MOST_LINE_COUNTS = 2 * LIMIT_EVENTS };

/* Lines are appended as they come, and merged once they have doubled the list. */
struct line_list {
    struct buffer bytes;
    size_t merged_size;
    uint32_t last;
    bool needs_merging;
};

/* A list for each small number, such as an id. Starts zeroed, but for `width`. */
struct line_lists {
    size_t width; /* counts for each line */
    struct line_list *items;
    size_t count, capacity;
};

/* Reads one list, which must be merged and then stay unchanged, in the order of its lines. */
struct line_cursor {
    struct span rest;
    size_t width;
    bool has_line; /* else the list has ended */
    uint32_t line;
    int64_t counts[MOST_LINE_COUNTS];
};

/* These four are false if a sum overflows; the counts then mean nothing. */
bool lines_add(struct line_lists *lists, uint32_t id, uint32_t line, const int64_t *counts);
bool lines_add_list(struct line_lists *lists, uint32_t id, const struct line_list *other);
bool lines_merge(struct line_lists *lists);
bool lines_negate(struct line_lists *lists);

/* Both leave them empty and usable; the first keeps the memory. */
void lines_clear(struct line_lists *lists);
void lines_free(struct line_lists *lists);

/* Stands on the list's first line. An id that nothing was added to has an empty list. */
void line_cursor_open(struct line_cursor *cursor, const struct line_lists *lists, uint32_t id);
void line_cursor_advance(struct line_cursor *cursor);

#endif
