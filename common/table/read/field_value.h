/* From a field of TSV or CSV to a cell. Private to table/. */
#ifndef TABLE_READ_FIELD_VALUE_H
#define TABLE_READ_FIELD_VALUE_H

#include "table/cell.h"
#include "table/header.h"

/* An exact number, or empty. */
bool decode_number(struct span field, struct cell *cell);

/* Completes "'FIELD' ..." for a field that decode_number refused, or that must be whole. */
const char *why_not_a_number(struct span field);

/* Also true of numbers that decode_number refuses, so that those are reported, not made labels. */
bool looks_like_number(struct span text);

/* For a field without quotes, escapes or frames. The cell borrows it. */
struct cell decode_plain_label(struct span field, enum column_meaning meaning);

/* The text is appended to `storage`, which must have room for twice the field without moving. */
struct cell decode_label(struct span field, enum column_meaning meaning, enum escape_style style,
                         struct buffer *storage);

/* The same for a stack without escapes, whose text is added to `out`. */
struct cell decode_plain_stack(struct span text, struct buffer *out);

#endif
