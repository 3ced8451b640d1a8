/*
 * A table that the page's script can sort and search, and the views that its rows link to.
 *
 * Each row and each view is one line. The views, and all rows but the first few, go inside
 * <noscript>: a browser without scripts shows them, and one with scripts keeps them as plain text,
 * which costs next to nothing to load and is made into elements when they are wanted.
 */
#ifndef DMT_HTML_SECTIONS_LIST_H
#define DMT_HTML_SECTIONS_LIST_H

#include "dmt-html/sections/markup.h"

/* Starts zeroed, but for the page. */
struct list {
    struct page_writer *page;
    struct buffer headings;
    size_t count;
};

/* Headings come first. A label's column is aligned left; `class_name` is NULL for a number's. */
void list_heading(struct list *list, struct span title, const char *class_name);
void list_column_heading(struct list *list, const char *column, const char *class_name);

/*
 * Starts a row's line, before its <tr>. False, and nothing may be written, once the table is full.
 */
bool list_row(struct list *list);

void list_close(struct list *list);

/* Says that the page has no room for so many more of something, unless that is 0. */
void put_left_out(struct page_writer *page, size_t count, const char *what);

void open_views(struct buffer *out);
void close_views(struct buffer *out);

/* Starts a view's line, as far as its heading. */
void open_view(const struct page_writer *page, const char *kind, size_t number);

#endif
