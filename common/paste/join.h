/* The lines of a pasted report, with those that mail has wrapped put together again. */
#ifndef PASTE_JOIN_H
#define PASTE_JOIN_H

#include "paste/paste.h"

enum { NARROWEST_WRAP = 60 };

enum continuation {
    ENDS,
    MAY_GO_ON, /* joined only if a line of the report follows: else it is prose */
    GOES_ON,
};

/* Whether `next` is the rest of `line`. */
typedef enum continuation continuation_test(const struct paste_line *line,
                                            const struct paste_line *next);

/* Called for each line, after the grammar has parsed it; `number` is where it starts. */
typedef void line_taker(void *reader, const struct paste_line *line, uint64_t number);

struct joining {
    struct paste_grammar grammar;
    continuation_test *continues;
    line_taker *take;
};

/* Whether the text has more of `open` than of `close`. */
bool is_unclosed(struct span text, char open, char close);

/* Reads the whole input. `parsed` is the grammar's context. */
void read_joined(struct input *in, const struct joining *joining, void *parsed, void *reader);

#endif
