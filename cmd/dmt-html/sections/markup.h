/* The small pieces that every section is made of. What is unknown becomes a dash. */
#ifndef DMT_HTML_SECTIONS_MARKUP_H
#define DMT_HTML_SECTIONS_MARKUP_H

#include "dmt-html/sections/writer.h"

#define DASH "\xe2\x80\x93"

static inline void put_text(struct buffer *out, struct span text)
{
    put_escaped(out, text, ESCAPE_MARKUP);
}

/* A number with its digits grouped. */
void put_value(struct buffer *out, struct cell value);

/* The same, with a plus sign before a positive one. */
void put_signed(struct buffer *out, struct cell value);

/* A cost, rounded for a headline, with the unit that its column's name gives: "1.25 MiB". */
void put_headline(struct buffer *out, struct cell cost, const char *column);

/* A column's name in words: "Self µs" for self_us. */
void put_column_title(struct buffer *out, const char *column);

/* NAN if either is unknown, or the whole is 0. */
double percent_of(struct cell part, struct cell whole);
void put_percent(struct buffer *out, double percent);

/* A part cannot be more than the whole, so where the input says that it is, this has no figure. */
void put_share(struct buffer *out, double percent);

/*
 * Opens a table's cell, which needs no closing, with a bar behind it `percent` of its width long.
 */
void open_bar_field(struct buffer *out, double percent);

void put_value_field(struct buffer *out, struct cell value);
void put_percent_field(struct buffer *out, double percent);
void put_share_field(struct buffer *out, double percent); /* with a bar */

/* "12", or "12+3" with recursive calls. */
void put_calls_field(struct buffer *out, struct cell calls, struct cell recursive_calls);

/* The anchor of a numbered thing in the current chapter, such as p2-m17; and a link to it. */
void put_anchor(const struct page_writer *page, const char *kind, size_t number);
void open_link(const struct page_writer *page, const char *kind, size_t number);

/* A link to a section that also chooses a thread or snapshot. */
void open_scope_link(const struct page_writer *page, const char *section,
                     const struct page_scope *scope);

#endif
