/* The rows of the tables that the page shows as they are, and arithmetic on their costs. */
#ifndef DMT_HTML_MODEL_SHEET_H
#define DMT_HTML_MODEL_SHEET_H

#include "profile/load/table_kind.h"
#include "table/ranking.h"

struct sheet {
    struct header header;
    enum table_kind kind;
    struct ranking rows;   /* in the order in which they came */
    char *compared;        /* in a comparison, the cost's column if that is known; else NULL */
    struct cell totals[2]; /* likewise its old and new totals, else empty */
};

/* The header is copied. */
struct sheet *sheet_open(const struct header *header);
void sheet_close(struct sheet *sheet);

/* Returns the copy, which lasts as long as the sheet. */
const struct cell *sheet_add(struct sheet *sheet, const struct cell *cells);

/* Some rows of a sheet. Starts zeroed; the owner frees `rows`. */
struct slice {
    const struct sheet *sheet;
    const struct cell **rows;
    size_t count, capacity;
};

void slice_add(struct slice *slice, const struct cell *row);

/* The column may be NO_COLUMN, here and below. */
static inline struct cell cell_at(const struct cell *row, int column)
{
    return column == NO_COLUMN ? cell_empty() : row[column];
}

static inline double number_at(const struct cell *row, int column)
{
    return column == NO_COLUMN ? 0 : decimal_to_double(cell_number(&row[column]));
}

static inline int slice_column(const struct slice *slice, const char *name)
{
    return header_column(&slice->sheet->header, name);
}

/* The name of column 1. */
static inline const char *slice_cost(const struct slice *slice)
{
    return slice->sheet->header.columns[0].name;
}

/* Whether there is a slice, with all of these columns. */
static inline bool slice_has(const struct slice *slice, const char *names)
{
    return slice && slice->sheet && header_has(&slice->sheet->header, names);
}

/* Whether the column has the same value in every row, or no value in any. */
bool slice_is_constant(const struct slice *slice, int column);
bool slice_is_blank(const struct slice *slice, int column);

/* The row of the function (all), which stands beside its parts; or NULL. */
const struct cell *slice_total_row(const struct slice *slice);

/* Whether column 1 holds costs, none negative, that add up to something meaningful. */
bool slice_adds_up(const struct slice *slice);

struct cell slice_sum(const struct slice *slice, int column);

/* Puts the rows in order of a column, the largest first. */
void slice_sort(struct slice *slice, int column);

/* A sum that overflows fails the run, and is empty from then on. An empty addend counts as 0. */
void sum_add(struct cell *sum, struct cell addend);

/* Fails the run, with a message unless there has been one. */
void report_overflow(void);

#endif
