/* One header and its rows, being written in one of the output formats. Private to table/. */
#ifndef TABLE_WRITE_WRITER_H
#define TABLE_WRITE_WRITER_H

#include "base/settings.h"
#include "table/cell.h"
#include "table/header.h"

struct table_writer {
    void (*add)(struct table_writer *writer, const struct cell *cells, struct decimal total);
    const char *title;
    const struct header *header;
    struct buffer *out;
    struct terminal_table *terminal; /* that format alone holds rows back */
};

/* The last three arguments are borrowed until writer_end. */
void writer_begin(struct table_writer *writer, enum table_format format, const char *title,
                  const struct header *header, struct buffer *out);
void writer_end(struct table_writer *writer);

void terminal_begin(struct table_writer *writer);
void terminal_end(struct table_writer *writer);

#endif
