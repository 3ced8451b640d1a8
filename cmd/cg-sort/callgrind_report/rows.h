/* What the sections of the report share: the text so far, and how rows are ranked and laid out. */
#ifndef CG_SORT_CALLGRIND_REPORT_ROWS_H
#define CG_SORT_CALLGRIND_REPORT_ROWS_H

#include "cg-sort/callgrind_report/report.h"

struct callgrind_page {
    struct callgrind_sums *sums;
    const struct callgrind_options *options;
    struct event_list shown, sorted;
    struct span thresholds[LIMIT_EVENTS]; /* for each sorted event; a number starts each */
    bool lists_all;
    int64_t totals[MOST_ROW_COUNTS]; /* what shares are of */
    size_t widths[LIMIT_EVENTS];     /* of the current table's columns, by event */
    struct names named;              /* the sources on the command line */
    struct names files;              /* of the functions that are listed, the costliest first */
    struct buffer text, scratch;
};

/* A function, or calls to or from one. */
struct listed_row {
    uint32_t group, function;
    const int64_t *costs;
};

/* Sorted by group, and in each by falling cost. The owner frees `items`. */
struct listed_rows {
    struct listed_row *items;
    size_t count;
};

void rank_rows(struct callgrind_page *page, struct listed_rows *rows);

/* The rows of a tally by struct pair, in groups by its first member, or by its second. */
struct listed_rows rank_calls(struct callgrind_page *page, const struct tally *calls,
                              bool is_by_first);

/* Writes a group of those. `marker` stands before each name. */
void put_calls(struct callgrind_page *page, const struct listed_rows *calls, uint32_t group,
               const char *marker, bool shows_objects);

/* A table starts with columns as wide as the events' names, and widens them for its rows. */
void begin_columns(struct callgrind_page *page);
void widen_columns(struct callgrind_page *page, const int64_t *costs);

/* Each of these writes a cell for each shown event, and a space after each. */
void put_column_heads(struct callgrind_page *page);
void put_costs(struct callgrind_page *page, const int64_t *costs); /* NULL for none */

/* Ends a row. If the profile names no objects, that of a call has empty brackets. */
void put_object(struct callgrind_page *page, uint32_t function, bool is_call);

/* A table of one row. */
void put_total(struct callgrind_page *page, const int64_t *costs, const char *label);

/* Writes the functions that it takes to reach the thresholds, and notes their files. */
void put_functions(struct callgrind_page *page);

/* False, after an error, if a source that the command line names cannot be read. */
bool put_sources(struct callgrind_page *page);

/* A folder of -I as the report shows it, with a slash. */
void put_folder(struct buffer *out, const char *path);

#endif
