/* Each chosen view's one table, which all inputs add to through table/write/rows.h. */
#ifndef TABLE_WRITE_TABLE_H
#define TABLE_WRITE_TABLE_H

#include "table/cell.h"
#include "table/filter.h"
#include "table/rename.h"
#include "table/write/view.h"

struct table;

/* What all tables are written by. Each part is borrowed until tables_finish. */
struct table_setup {
    const struct table_settings *settings;
    const struct filter_settings *filter;
    const struct rename_settings *names;
};

/* Makes a table for each chosen view. */
void tables_open(struct table_setup given);
const struct table_setup *tables_setup(void);

/* NULL unless the view was chosen. */
struct table *table_of(const struct view *view);

/*
 * These two take effect in input order. A header unlike the last one starts another table. `count`
 * takes in the row's notes (table/write/writer.h).
 */
void table_use_header(struct table *table, const struct header *header);
void table_add(struct table *table, const struct cell *cells, size_t count, struct decimal total,
               struct buffer *scratch);

/* Writes what had to wait for the end: the rows of -n, and every view but the first. */
void tables_finish(void);

/* What --format and the kind of output add up to; never AS_DEFAULT. */
enum table_format table_format(void);

#endif
