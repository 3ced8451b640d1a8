/* The syntax of a line of TSV or CSV, as we write it and as spreadsheets save it. */
#ifndef TABLE_READ_FIELDS_H
#define TABLE_READ_FIELDS_H

#include "table/header.h"

/* A tab, a comma or a semicolon, judged by the first lines of `head`. */
char fields_separator(struct span head);

/*
 * Takes the next field, with its quotes if it has any, and the separator after it. Returns whether
 * there was a separator, and so another field.
 */
bool lex_field(struct span *record, char separator, struct span *field);

/*
 * The quick way with a line from input_line: stores its fields if tabs split it into exactly
 * `count` and it has no quote or backslash. False, which it may always be, leaves the line to
 * lex_field.
 */
bool split_plain_line(struct span line, struct span *fields, size_t count);

/* Whether the record ends inside a quoted field, and so goes on in the next line. */
bool fields_are_open(struct span record, char separator);

/* A field without its quotes, and without blanks around it. Doubled quotes stay doubled. */
struct span field_content(struct span field);

enum header_likeness {
    HEADER_NOT,
    HEADER_POSSIBLE, /* nothing but names */
    HEADER_SURE,     /* two or more names, one of them ours */
};

enum header_likeness header_likeness(struct span line, char separator);

/*
 * Adds the line's names, up to one more than LIMIT_COLUMNS. Ours are known in any letter case, if
 * none of them is in lower case.
 */
void header_parse(struct header *header, struct span line, char separator);

#endif
