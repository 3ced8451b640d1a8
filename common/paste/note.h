/* What a poster writes: notes and arrows on a report's lines, and the text between them. */
#ifndef PASTE_NOTE_H
#define PASTE_NOTE_H

#include "base/buffer.h"
#include "paste/grammar.h"

/* A quick test that most rows pass: it ends in a name of one word, and so needs none of the next.
 */
bool ends_plainly(struct span row);

/* The line without its note, if the rest is of the same kind or a surer one, which is stored. */
struct span without_note(struct span line, int *found, const struct parser *parser);

/* Whether the line is nothing but a note that points at its neighbour. */
bool is_only_note(struct span line);

/*
 * Blanks out an arrow among the line's first words, with its label, if that leaves a row. The
 * result is in `out`. With a `kind`, the line is a row already, and only a long arrow counts.
 */
bool blank_out_arrow(struct span line, int kind, const struct parser *parser, struct buffer *out);

/* Whether another row of that kind starts within a row's name. */
bool runs_together(struct span row, int kind, const struct parser *parser);

/* Whether the text starts with figures, as a row does. */
bool looks_like_row(struct span text);

/* Whether it has the figures of several rows. */
bool looks_reflowed(struct span text);

/* Whether it reads as a sentence, and not as a name or the rest of one. */
bool is_prose(struct span text);

/* "...", "[snip]" */
bool is_elision(struct span body);

#endif
