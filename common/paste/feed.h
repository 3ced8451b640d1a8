/* An input's lines with their markup undone, and a look at those to come. */
#ifndef PASTE_FEED_H
#define PASTE_FEED_H

#include "io/input.h"
#include "paste/markup.h"

/* Starts zeroed, but for the input, which is borrowed. */
struct feed {
    struct input *in;
    struct markup markup;
    struct span waiting; /* further lines that markup made of one */
    struct buffer held, ahead;
    uint64_t guesses;
};

/* False at the end of the input. The line is valid until the next call. */
bool feed_next(struct feed *feed, struct span *line);

/* The next few dozen lines. The current one may have to move, so `line` is renewed. */
struct span feed_ahead(struct feed *feed, struct span *line);

/* Whether to look ahead on weak evidence. It is rationed, as every line of a log may give some. */
bool feed_may_guess(struct feed *feed);

void feed_free(struct feed *feed);

#endif
