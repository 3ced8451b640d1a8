/* A unified diff of two reports, as the old one followed by the new. */
#ifndef PASTE_MARKUP_HUNKS_H
#define PASTE_MARKUP_HUNKS_H

#include "base/buffer.h"

/* Starts zeroed. The owner frees the buffer. */
struct hunks {
    bool is_open; /* the last line was the diff's */
    struct buffer new_side;
};

/*
 * Appends what the line stands for: itself, its part of the old side, or all the new side before
 * it. False if it stands for nothing yet. `ahead` is as much of what follows as is at hand.
 */
bool hunks_take(struct hunks *diff, struct span line, struct span ahead, struct buffer *out);

/* Appends the new side. */
void hunks_close(struct hunks *diff, struct buffer *out);

/* A page that shows a new file as a diff may have lost the line breaks, but not the plus signs. */
void split_flat_diff(struct span text, struct buffer *out);

#endif
