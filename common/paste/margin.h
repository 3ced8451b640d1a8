/*
 * What a log, a viewer, a mail or a command put before each line of a paste. No list says what that
 * may be: it is whatever stands before lines that the grammar knows, in the same shape each time.
 */
#ifndef PASTE_MARGIN_H
#define PASTE_MARGIN_H

#include "paste/grammar.h"

#include <stdint.h>

enum { MOST_MARGIN_TOKENS = 64 };

/* The classes of token. Any other is a mark that stands for itself. */
enum {
    MARGIN_NUMBER = '9',
    MARGIN_FIGURE = 'f',
    MARGIN_CLOCK = 't',
    MARGIN_WORD = 'w',
    MARGIN_BRACKETED = 'b',
};

/* Zeroed, it is no margin. */
struct margin {
    char shape[MOST_MARGIN_TOKENS];
    size_t size;
    uint64_t field_starts; /* a bit for each token that follows a blank */
    size_t width;          /* to which it is padded with blanks, or 0 */
    uint64_t label;        /* of the report's lines, if other programs write between them; or 0 */
    bool is_numbered;      /* its last whole number counts the lines */
};

/* False, with the line as it was, if it lacks the margin. `number` gets the last whole number. */
bool margin_peel(const struct margin *margin, struct span *line, int64_t *number);

/* A hash of the letters in a line's margin, which tell who wrote it. */
uint64_t margin_label(struct span prefix);

/*
 * Widens the margin, which has been taken off `rest`, until what is left is a line of the grammar.
 * Returns its kind, or 0 if there is no wider one.
 */
int margin_widen(struct margin *margin, struct span *rest, const struct parser *parser);

#endif
