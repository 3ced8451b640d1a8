/* The table for people: terminal.c measures and spools the rows, and draw.c draws them. */
#ifndef TABLE_WRITE_TERMINAL_H
#define TABLE_WRITE_TERMINAL_H

#include "io/spool.h"
#include "table/write/label.h"
#include "table/write/outline.h"

struct terminal_table {
    const struct table_writer *writer;
    struct layout layout;
    struct tree_outline outline;
    struct spool spool;
    struct labels *labels; /* by column */
    struct buffer cost;    /* what rows_set_cost named */
    struct decimal largest, total;
    bool totals_differ, has_parts; /* a row that is less than its total */
    bool has_estimates;
    int basis_column, object_column;
    struct buffer text; /* what terminal_cell returns */
};

/* Before each row's packed cells and notes in the spool. */
struct row_head {
    struct decimal total;
    size_t size;
};

/* A cell as people read it. A number's unit follows it after a space. */
struct shown_cell {
    struct span text; /* valid until the next call */
    const char *unit;
};

struct shown_cell terminal_cell(struct terminal_table *table, const struct cell *cells, size_t i);

/* The same for a value that is in no row. */
struct shown_cell terminal_value(struct terminal_table *table, const struct cell *cell, size_t i);

/* Recursive calls count their cost again at each level. Such a figure is no share of anything. */
bool exceeds_total(const struct terminal_table *table, struct decimal cost, struct decimal total);

/* Lays the table out and writes it. This ends the spool. */
void terminal_draw(struct terminal_table *table);

#endif
