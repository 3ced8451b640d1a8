/* What mail's encoding, HTML and Markdown did to a report's lines. */
#ifndef PASTE_MARKUP_H
#define PASTE_MARKUP_H

#include "base/buffer.h"

/* Starts zeroed. */
struct markup {
    bool is_quoted_printable, is_in_table;
    bool has_long_lines; /* the caller's to set: then the text is not quoted-printable */
    struct buffer gathered, from, to;
};

/*
 * Takes the next line. False if it goes on in the one after. Else `*text` is what it stood for,
 * perhaps several lines, cleaned (paste/clean.h), and valid until the next call.
 */
bool markup_undo(struct markup *markup, struct span *text);

/* Appends all the lines of `text` to `out`, going on from a state that is left as it is. */
void markup_undo_all(const struct markup *state, struct span text, struct buffer *out);

void markup_free(struct markup *markup);

#endif
