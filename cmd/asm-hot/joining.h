/* The lines of a pasted report, with those that mail has wrapped put together again. */
#ifndef ASM_HOT_JOINING_H
#define ASM_HOT_JOINING_H

#include "text/paste.h"

/* Whether `next`, which is no line of the report, may be the rest of a line of this kind. */
typedef bool continuation_test(int kind, const struct paste_line *next);

/* Called for each line, after the grammar has parsed it; `number` is where it starts. */
typedef void line_taker(void *reader, const struct paste_line *line, uint64_t number);

struct joining {
    struct paste_grammar grammar;
    continuation_test *continues;
    line_taker *take;
};

/* Reads the whole input. `parsed` is the grammar's context. */
void read_joined(struct input *in, const struct joining *joining, void *parsed, void *reader);

#endif
