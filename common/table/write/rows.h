/*
 * Where a tool puts the rows of one view of one input. They are filtered, ranked and written in the
 * chosen format, after those of earlier inputs. Usable from any job.
 */
#ifndef TABLE_WRITE_ROWS_H
#define TABLE_WRITE_ROWS_H

#include "table/cell.h"
#include "table/header.h"
#include "table/write/view.h"

struct rows;

/*
 * NULL unless the view was chosen. `header` is copied; NULL means the view's own columns. A job has
 * at most one of these open for each view.
 */
struct rows *rows_open(const struct view *view, const struct header *header);

/* One cell for each column; nothing is kept from them after the call. */
void rows_add(struct rows *rows, const struct cell *cells);

/*
 * The same, where the row's stack starts with `shared` bytes of that in the row before. For a
 * VIEW_SEQUENCE that is not VIEW_RENAMED.
 */
void rows_add_stack(struct rows *rows, const struct cell *cells, size_t shared);

/*
 * The rest is for people, and never reaches TSV, CSV or JSON.
 *
 * A terminal's share and bar follow one column, the subject: the first cost of --sort, else the
 * inclusive cost of a table of calls, else column 1. A tool that sorts rows itself names its key.
 */
size_t rows_subject(const struct rows *rows);
void rows_set_subject(struct rows *rows, size_t column);

/*
 * What the cost in column 1, or in any other, is a share of in the rows from here on; 0 for no
 * shares. It holds for a self cost and its inclusive cost alike. If a tool gives no totals, that of
 * a ranked view is the sum of its rows before filtering, and other views show no shares.
 */
void rows_set_total(struct rows *rows, struct decimal total);
void rows_set_total_of(struct rows *rows, size_t column, struct decimal total);

/* The cost, and so the unit, of delta, old, new, before, after, first and last. It is borrowed. */
void rows_set_cost(struct rows *rows, const char *name);

/*
 * These two are about the next row, and borrow until it is added; not for VIEW_RENAMED. A mark
 * shows on a terminal and in Markdown, and `reason` explains it below the table. A series is drawn
 * as a sparkline in place of the bar, with a gap for NaN.
 */
void rows_mark_next(struct rows *rows, const char *reason);
void rows_set_series(struct rows *rows, const double *points, size_t count);

/* Frees `rows`, which may be NULL. */
void rows_close(struct rows *rows);

/* A row of META_VIEW, unless `meta` is NULL or the value is empty. */
void rows_add_meta(struct rows *meta, const char *key, struct cell value, struct span source);

#endif
