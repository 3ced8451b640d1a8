/* One header and its rows, being written in one of the output formats. Private to table/. */
#ifndef TABLE_WRITE_WRITER_H
#define TABLE_WRITE_WRITER_H

#include "base/settings.h"
#include "table/cell.h"
#include "table/header.h"

struct sheet {
    void (*add)(struct sheet *sheet, const struct cell *cells, struct decimal total);
    const char *title;
    const struct header *header;
    struct buffer *out;
    struct terminal_table *terminal; /* that format alone holds rows back */
};

/* The last three arguments are borrowed until sheet_end. */
void sheet_begin(struct sheet *sheet, enum table_format format, const char *title,
                 const struct header *header, struct buffer *out);
void sheet_end(struct sheet *sheet);

void terminal_begin(struct sheet *sheet);
void terminal_end(struct sheet *sheet);

#endif
