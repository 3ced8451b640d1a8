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
 * What column 1 of the rows from here on is a share of, for the terminal. Without this, a ranked
 * view's total is the sum of its rows before filtering, and other views show no shares.
 */
void rows_set_total(struct rows *rows, struct decimal total);

/* Frees `rows`, which may be NULL. */
void rows_close(struct rows *rows);

/* A row of META_VIEW, unless `meta` is NULL or the value is empty. */
void rows_add_meta(struct rows *meta, const char *key, struct cell value, struct span source);

#endif
