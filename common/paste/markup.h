/* What encodings, markup languages and diff did to a report's lines. The steps are in markup/. */
#ifndef PASTE_MARKUP_H
#define PASTE_MARKUP_H

#include "paste/markup/hunks.h"

/* Starts zeroed. */
struct markup {
    bool is_quoted_printable, is_in_table;
    bool has_long_lines;      /* the caller's to set: then the text is not quoted-printable */
    const char *right_margin; /* or NULL */
    struct hunks diff;
    struct buffer gathered, from, to;
};

/*
 * Takes the next line, and as much of what follows as is at hand. False if it yields nothing yet.
 * Else `*text` is what it stood for, perhaps several lines, cleaned (paste/clean.h), and valid
 * until the next call.
 */
bool markup_undo(struct markup *markup, struct span *text, struct span ahead);

/* The same at the end of the input, for what was held back. */
bool markup_finish(struct markup *markup, struct span *text);

/* Appends all the lines of `text` to `out`, going on from a state that is left as it is. */
void markup_undo_all(const struct markup *state, struct span text, struct buffer *out);

void markup_free(struct markup *markup);

#endif
