/*
 * What a log, a viewer, a mail or a command put before each line of a paste. No list says what that
 * may be: it is whatever stands before lines that the grammar knows, in the same shape each time.
 */
#ifndef PASTE_MARGIN_H
#define PASTE_MARGIN_H

#include "paste/grammar.h"

#include <stdint.h>

enum { MOST_MARGIN_TOKENS = 40 };

/* Zeroed, it is no margin. */
struct margin {
    char shape[MOST_MARGIN_TOKENS]; /* for each token a class, or its mark of punctuation */
    size_t size;
    bool is_numbered; /* its last whole number counts the lines */
};

/* False, with the line as it was, if it lacks the margin. `number` gets the last whole number. */
bool margin_peel(const struct margin *margin, struct span *line, int64_t *number);

/*
 * Widens the margin, which has been taken off `rest`, until what is left is a line of the grammar.
 * Returns its kind, or 0 if there is no wider one.
 */
int margin_widen(struct margin *margin, struct span *rest, const struct parser *parser);

/* How a margin does on a line and those ahead, for as long as it lasts. */
struct margin_score {
    int gain; /* over the current margin */
    int fits, sure_fits;
};

/* Also finds out whether the margin is numbered. */
struct margin_score margin_score(struct margin *margin, const struct margin *current,
                                 struct span line, struct span ahead, const struct parser *parser);

#endif
