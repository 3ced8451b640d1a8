/* What a poster writes on a report's lines: marks before a row, arrows in it, notes after it. */
#ifndef PASTE_NOTE_H
#define PASTE_NOTE_H

#include "base/buffer.h"
#include "paste/grammar.h"

/* A quick test that most rows pass: then it has no note, and runs on into no other row. */
bool ends_plainly(struct span row);

/* The line without its note, if the rest is of the same kind or a surer one, which is stored. */
struct span without_note(struct span line, int *kind, const struct parser *parser);

/* Whether the line is nothing but a note that points at its neighbour. */
bool is_only_note(struct span line);

/* What follows the least that must come off the line's front to leave a row; empty if nothing. */
struct span row_within(struct span line, const struct parser *parser);

/* Whether what stands before a row marks it, and is no cost and no sentence that quotes it. */
bool is_mark(struct span text, bool is_among_rows);

/*
 * Blanks out an arrow among the line's first words, with its label, if that leaves a row. The
 * result is in `out`. With a `kind`, the line is a row already, and only a long arrow counts.
 */
bool blank_out_arrow(struct span line, int kind, const struct parser *parser, struct buffer *out);

/* Whether another row of that kind starts within a row's name. */
bool runs_together(struct span row, int kind, const struct parser *parser);

#endif
