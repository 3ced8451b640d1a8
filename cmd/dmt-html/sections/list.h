/*
 * A list that the page's script can sort and search: a table, or rows that fold open.
 *
 * Each item is one line. All but the first few go inside <noscript>: a browser without scripts
 * shows them, and one with scripts keeps them as plain text, which costs next to nothing to load
 * and which lists.js makes into rows when they are wanted.
 */
#ifndef DMT_HTML_SECTIONS_LIST_H
#define DMT_HTML_SECTIONS_LIST_H

#include "dmt-html/sections/markup.h"

enum { USUAL_ROWS = 25 };

/* Its user sets the first five members. */
struct list {
    struct buffer *out;
    uint64_t top; /* the most items that are written */
    enum holder holder;
    const char *class_name; /* or NULL */
    size_t visible;         /* how many items the page opens with; 0 for USUAL_ROWS */
    struct buffer headings;
    size_t count;
    bool fold_waits;
};

/* Headings come first. A label's column is aligned left. */
void list_heading(struct list *list, struct span title, bool is_label);
void list_column_heading(struct list *list, const char *column, bool is_label);

/* Starts an item's line. False, and nothing may be written, once --top is reached. */
bool list_item(struct list *list);

/* After a summary: opens a table for about this many rows; and closes both it and the item. */
void list_open_fold(struct list *list, size_t rows);
void list_close_fold(const struct list *list);

void list_close(struct list *list);

#endif
