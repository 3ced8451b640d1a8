/* What a tree node's text says. */
#ifndef MASSIF_CAT_FRAME_H
#define MASSIF_CAT_FRAME_H

#include "massif-cat/profile.h"

/* The spans borrow the text, and are empty where it says nothing. */
struct heap_frame {
    struct span function, file, object;
    int64_t line; /* or UNKNOWN */
    uint64_t address;
    bool has_address;
    bool is_placeholder; /* for callers below a threshold, or for a line that a paste lost */
    bool has_location;
};

/* Not for the root. */
void frame_parse(struct heap_frame *frame, struct span text);

/* Named by its function, else its address, else ???. May use, and replace what is in, `scratch`. */
struct frame frame_located(const struct heap_frame *frame, struct buffer *scratch);

/* "in 3 places, all below massif's threshold", or ms_print's "in 3+ places". */
bool is_placeholder(struct span text);

#endif
