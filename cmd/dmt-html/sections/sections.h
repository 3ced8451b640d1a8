/* What goes under each heading of the page. */
#ifndef DMT_HTML_SECTIONS_SECTIONS_H
#define DMT_HTML_SECTIONS_SECTIONS_H

#include "dmt-html/sections/list.h"

typedef void section_writer(struct buffer *out, const struct chapter *chapter,
                            const struct slice *slice);

section_writer put_table;     /* any table; that of the functions with shares and links */
section_writer put_inclusive; /* callers and callees */
section_writer put_classes, put_method_names;
section_writer put_threads; /* `slice` may be NULL */
section_writer put_flame, put_heap_chart, put_assembly, put_diff;

/* The headline figures. */
void put_overview(struct buffer *out, const struct chapter *chapter);

/* The columns of a slice that are worth showing. */
struct shown_columns {
    const struct slice *slice;
    int *items;
    size_t count;
    struct path path;
};

/* Leaves out what is blank, what only repeats the page's title, and `hidden` (separated by spaces).
 */
void columns_open(struct shown_columns *columns, const struct slice *slice, const char *hidden);
void columns_close(struct shown_columns *columns);

/* For the i-th of them. */
void put_column_heading(struct list *list, const struct shown_columns *columns, size_t i);
void put_column_field(struct buffer *out, struct shown_columns *columns, size_t i, uint32_t row);

#endif
