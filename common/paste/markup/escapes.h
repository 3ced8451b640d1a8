/* Bytes written as codes: in mail, in a string literal, and by cat -A. */
#ifndef PASTE_MARKUP_ESCAPES_H
#define PASTE_MARKUP_ESCAPES_H

#include "base/buffer.h"

/* Whether each '=' is that of a quoted-printable code or soft break. */
bool may_be_quoted_printable(struct span line);

/* "snapshot=20" is well-formed too, so it takes a soft break or a telling code to be sure. */
bool shows_quoted_printable(struct span line);

/* Each of these appends what the line stood for. */
void decode_quoted_printable(struct span line, struct buffer *out);
void decode_carets(struct span line, struct buffer *out);

/* A string of JSON or Python that holds a report gets lines of its own. */
void decode_strings(struct span line, struct buffer *out);

#endif
