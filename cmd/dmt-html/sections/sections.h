/* What goes under each heading of the page. */
#ifndef DMT_HTML_SECTIONS_SECTIONS_H
#define DMT_HTML_SECTIONS_SECTIONS_H

#include "dmt-html/sections/list.h"
#include "dmt-html/sections/names.h"

typedef void section_writer(struct page_writer *page, const struct slice *slice);

section_writer put_table; /* any table, with shares and links where it can have them */
section_writer put_inclusive, put_cycles, put_classes, put_method_names;
section_writer put_threads; /* `slice` may be NULL */
section_writer put_flame, put_heap_chart, put_run_chart, put_assembly;

/* The headline figures. */
void put_chapter_overview(struct page_writer *page);
void put_scope_overview(struct page_writer *page);

/* For each function that has one: its callers, callees and lines. */
void put_function_views(struct page_writer *page);

/* What the calls of the current chapter are headed with. */
const char *calls_title(const struct page_writer *page);

/* A function's inclusive cost and share, or as bounds those of its cycle. */
void put_inclusive_fields(struct page_writer *page, uint32_t function);
void put_own_calls_field(struct page_writer *page, uint32_t function);
void put_cycle_link(struct page_writer *page, uint32_t cycle); /* unless it is NO_ID */

/* The scope's cost after "self_" or "incl_". */
void list_cost_heading(struct list *list, const char *prefix);

/* A view's table of calls. The rows are sorted, and a bar is as long as its part of `whole`. */
void open_calls(struct page_writer *page, const char *title);
void close_calls(struct page_writer *page, size_t left_out, const char *what);
void put_calls(struct page_writer *page, const char *title, const struct peek_row *rows,
               size_t count, struct cell whole);

/* What a snapshot's time counts, in words. */
struct span time_unit_of(const struct slice *snapshots, const struct cell *row);

/* Opens a link to an instruction, if the page lists it. */
bool open_code_link(const struct page_writer *page, struct pair instruction);

/* The columns of a slice that are worth showing. The owner frees `items`. */
struct shown_columns {
    const struct slice *slice;
    int *items;
    size_t count;
};

/*
 * Leaves out what is blank, what only repeats the page's title, and `hidden` (separated by
 * spaces).
 */
struct shown_columns choose_columns(const struct slice *slice, const char *hidden);

/* NULL for a number's. */
const char *class_of_column(const struct column *column);
void put_field(struct page_writer *page, const struct slice *slice, const struct cell *row,
               int column);

#endif
