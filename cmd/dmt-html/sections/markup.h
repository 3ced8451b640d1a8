/* The small pieces that every section is made of. What is unknown becomes a dash. */
#ifndef DMT_HTML_SECTIONS_MARKUP_H
#define DMT_HTML_SECTIONS_MARKUP_H

#include "dmt-html/chapter.h"
#include "text/shorten.h"

#define DASH "\xe2\x80\x93"

/* Where a value stands: in a table's row, or in the summary of something that folds. */
enum holder { IN_ROW, IN_SUMMARY };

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

/* `class_name` may be NULL. A row's cells need no closing. */
void open_field(struct buffer *out, enum holder holder, const char *class_name);
void close_field(struct buffer *out, enum holder holder);

/* Opens a field with a bar behind it, `percent` of its width long. */
void open_bar_field(struct buffer *out, enum holder holder, const char *class_name, double percent);

void put_value_field(struct buffer *out, enum holder holder, struct cell value);
void put_percent_field(struct buffer *out, enum holder holder, double percent);
void put_share_field(struct buffer *out, enum holder holder, double percent); /* with a bar */

/* "12", or "12+3" with recursive calls. */
void put_calls(struct buffer *out, struct cell calls, struct cell recursive_calls);

/* Whether the page has an anchor for this function of the profile's graph. */
bool has_anchor(const struct chapter *chapter, uint32_t function);

/* `name` as a link to the function where it has an anchor, and then its qualifier. */
void put_reference(struct buffer *out, const struct chapter *chapter, uint32_t function,
                   struct span name);

/* Opens a link to a function that has an anchor. */
void open_link(struct buffer *out, const struct chapter *chapter, uint32_t function);

/* A function's name and qualifier, without a link. */
void put_function(struct buffer *out, const struct ranked_function *function);

#endif
