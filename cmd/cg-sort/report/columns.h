/* What the sections of the report share: the text so far, and how counts stand in columns. */
#ifndef CG_SORT_REPORT_COLUMNS_H
#define CG_SORT_REPORT_COLUMNS_H

#include "cg-sort/report/report.h"

struct cg_report {
    const struct report_totals *sums;
    const struct report_options *options;
    struct event_list shown, sorted;
    struct buffer text, scratch;
    bool has_overflowed;
};

/* The least and the greatest count of each event in some rows, 0 among them. Starts zeroed. */
struct extent {
    int64_t least[LIMIT_EVENTS], greatest[LIMIT_EVENTS];
};

/* For each shown event, the widths of its count, its share and its running share. */
struct count_widths {
    struct {
        size_t count, share, running;
    } widths[LIMIT_EVENTS];
};

void extent_widen(struct extent *extent, const int64_t *counts, size_t width);

/* `running` is NULL for a table without running shares. */
void columns_fit(struct count_widths *columns, struct cg_report *page, const struct extent *counts,
                 const struct extent *running);

/* Each of these writes a cell for each shown event, and a space after each. */
void put_event_names(struct cg_report *page, const struct count_widths *columns);
void put_counts(struct cg_report *page, const struct count_widths *columns, const int64_t *counts,
                const int64_t *running); /* either may be NULL: a point, and no running share */

/* A whole row without running shares. */
void put_row(struct cg_report *page, const struct count_widths *columns, const int64_t *counts,
             struct span name);

/* Adds counts, and notes an overflow. */
void page_add(struct cg_report *page, int64_t *sums, const int64_t *counts);

/* Writes the table whose groups are files, or functions. Marks the ids of those it shows. */
void put_pair_table(struct cg_report *page, bool is_by_file, bool *is_shown);

/* Writes the sources of the files so marked, and the closing summary. */
void put_annotations(struct cg_report *page, const bool *is_shown);

#endif
