/*
 * Reads our TSV and CSV, also after cat, sort, awk or a spreadsheet: a header that is repeated or
 * has moved, CRLF, quotes, empty rows. A bad row is reported and passed over.
 */
#ifndef TABLE_READ_TSV_H
#define TABLE_READ_TSV_H

#include "io/input.h"
#include "table/cell.h"
#include "table/header.h"

struct tsv;

/* Both are borrowed until tsv_close. `columns` is NULL unless the table has no header. */
struct tsv *tsv_open(struct input *in, const char *columns);

/*
 * Goes to the next table, passing over what is left of this one; NULL at the end. The header is
 * valid until the next call. A column of unknown meaning is a cost if its first 1,000 rows hold
 * only numbers, else a label.
 */
const struct header *tsv_next_table(struct tsv *tsv);

/*
 * The next row, one cell for each column, valid until the next call; NULL at the table's end. All
 * but labels are numbers or empty.
 */
const struct cell *tsv_next_row(struct tsv *tsv);

void tsv_close(struct tsv *tsv);

#endif
