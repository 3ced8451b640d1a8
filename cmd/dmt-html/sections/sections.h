/* What goes under each heading of the page. */
#ifndef DMT_HTML_SECTIONS_SECTIONS_H
#define DMT_HTML_SECTIONS_SECTIONS_H

#include "dmt-html/sections/list.h"

typedef void section_writer(struct buffer *out, const struct profile *profile,
                            const struct slice *slice);

section_writer put_table;     /* any table; that of the functions with shares and links */
section_writer put_inclusive; /* callers and callees */
section_writer put_classes, put_method_names;
section_writer put_threads; /* `slice` may be NULL */
section_writer put_flame, put_heap_chart, put_listing, put_diff;

/* The headline figures. */
void put_overview(struct buffer *out, const struct profile *profile);

/* The columns of a slice that are worth showing. */
struct columns {
    const struct slice *slice;
    int *items;
    size_t count;
    struct path path;
};

/* Leaves out what is blank, what only repeats the page's title, and `hidden` (parted by spaces). */
void columns_open(struct columns *columns, const struct slice *slice, const char *hidden);
void columns_close(struct columns *columns);

/* For the i-th of them. */
void put_column_heading(struct list *list, const struct columns *columns, size_t i);
void put_column_field(struct buffer *out, struct columns *columns, size_t i, uint32_t row);

#endif
