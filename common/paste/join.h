/* The lines of a pasted report, with those that mail or a terminal wrapped put together again. */
#ifndef PASTE_JOIN_H
#define PASTE_JOIN_H

#include "paste/paste.h"

enum { NARROWEST_WRAP = 60 };

/* What may go on is kept only if a line of the report follows: else it is prose. */
enum continuation {
    ENDS,
    BREAKS_OFF, /* it ends, and what may have gone on is prose, whatever follows */
    MAY_GO_ON,
    MAY_GO_ON_IN_WORD,
    GOES_ON, /* after a blank, unless one word fills the line */
    GOES_ON_IN_WORD,
    NEXT_FIELD, /* it goes on where blanks do not matter, so nothing needs a warning */
};

/* What the widths say about a line and the next. */
struct wrap {
    void *reader;
    size_t width, widest;     /* of the line's last piece, and of any piece so far */
    bool is_long;             /* the next word would pass NARROWEST_WRAP */
    bool is_full;             /* it would pass the widest piece */
    bool is_doubtful;         /* the line ends in a piece that only may belong to it */
    size_t joins, word_joins; /* so far in the input: all, and those before the full width */
};

/* Whether `next`, which may be empty and was parsed last, is the rest of `line`. */
typedef enum continuation continuation_test(const struct paste_line *line,
                                            const struct paste_line *next, const struct wrap *wrap);

struct joining {
    struct paste_grammar grammar;
    continuation_test *continues;
    /* Called for each line, after the grammar has parsed it; in->line is where it starts. */
    void (*take)(void *reader, const struct paste_line *line);
    /* Optional. Whether the line just parsed cannot go on, and need not wait for the next. */
    bool (*is_whole)(int kind, const void *parsed);
};

/* Whether the text has more of `open` than of `close`. */
bool is_unclosed(struct span text, char open, char close);

/* Reads the whole input. `parsed` is the grammar's context. */
void read_joined(struct input *in, const struct joining *joining, void *parsed, void *reader);

#endif
