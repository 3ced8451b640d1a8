/* One view's table, summed over all inputs: filtered, grouped, and then sorted and written. */
#ifndef CG_SORT_SUM_SUMMARY_H
#define CG_SORT_SUM_SUMMARY_H

#include "cli/settings.h"
#include "collections/tally.h"
#include "table/group.h"
#include "table/write/view.h"

/* What the command line chose. The lists are separated by commas, and NULL if not given. */
struct choices {
    const char *by, *sort, *show;
    double threshold; /* percent */
    bool is_inclusive, has_inclusive_lines, keeps_contexts;
    bool has_view;         /* -v was given */
    bool is_unsummed;      /* for a consumer of series: rows stream, with their source */
    bool has_call_objects; /* for a consumer of graphs, which must tell namesakes apart */
};

/* Starts zeroed, but for the first three members. Touched only with the turn. */
struct summary {
    const struct view *view;
    const struct settings *settings;
    const struct choices *choices;
    struct group *group; /* NULL before the first table */
    struct buffer by;
    bool is_of_stacks, is_from_profiles;

    /* Shares are of the whole. This is what no row of the group holds, by cost and report. */
    struct tally dropped;
    struct buffer key;

    /* The current table. */
    const struct header *header;
    struct rows *unsummed; /* where its rows go instead of the group, or NULL */
    struct filter filter;
    uint32_t *dropped_places; /* by column, for the report in `report` */
    struct buffer report;
    int report_columns[2];  /* source and snapshot, or NO_COLUMN */
    struct span input_name; /* empty unless the group keeps sources */
    int stack_column;
    struct cell *cells;
    struct buffer frames;
};

/*
 * The first table decides the labels: those of --by, else `labels`, else (NULL) its own. False,
 * after an error, if the table does not fit; else add its rows and end it.
 */
bool summary_begin_table(struct summary *summary, const struct header *header, const char *labels,
                         struct input *in);
void summary_add(struct summary *summary, const struct cell *cells, const struct cell *unrenamed);
void summary_end_table(struct summary *summary);

/* For --diff: what has been added so far is to be taken from what follows. */
void summary_negate(struct summary *summary);

/* Adds to a cost's total what no row will hold. `cells` is a row of the same report. */
void summary_add_unlisted(struct summary *summary, const struct cell *cells, const char *cost,
                          double amount);

/* The sum of a cost column of the group, with what the filters dropped. */
double summary_total(const struct summary *summary, size_t column);

/*
 * For a terminal. Where rows keep their source or snapshot, each has its own total. The first
 * function adds the group's rows to them, after which summary_total is wrong.
 */
void summary_sum_reports(struct summary *summary, size_t column);
double summary_report_total(struct summary *summary, const struct cell *row, size_t column);

void summary_write(struct summary *summary);
void summary_free(struct summary *summary);

#endif
