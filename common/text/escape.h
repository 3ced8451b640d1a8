/*
 * Users' text made safe for each kind of output. Whatever the style, the result is valid UTF-8:
 * bytes that are not, and control bytes that the style cannot carry, become \xNN.
 */
#ifndef TEXT_ESCAPE_H
#define TEXT_ESCAPE_H

#include "base/buffer.h"

enum escape_style {
    ESCAPE_TSV,      /* \t \n \r \\, and a leading quote */
    ESCAPE_CSV,      /* the inside of a quoted field */
    ESCAPE_JSON,     /* the inside of a string; safe in a <script> element too */
    ESCAPE_MARKDOWN, /* a table cell */
    ESCAPE_MARKUP,   /* HTML and XML, text or attribute */
    ESCAPE_TERMINAL, /* only what is not printable */
};

void put_escaped(struct buffer *out, struct span text, enum escape_style style);

/* Writes `before` as it is, and then the text as a JSON string. */
void put_json_string(struct buffer *out, const char *before, struct span text);

/* In memory, a stack is its frames from the outermost in, with this byte between them. */
#define FRAME_SEPARATOR '\0'

/* Frames joined by `;`, with a `;` inside a frame as \x3b. */
void put_escaped_stack(struct buffer *out, struct span stack, enum escape_style style);

/*
 * Undoes ESCAPE_TSV or ESCAPE_CSV (but not its doubled quotes) for one field or frame. A backslash
 * that starts no escape stays.
 */
void put_unescaped(struct buffer *out, struct span text, enum escape_style style);

#endif
