/* One header and its rows, being written in one of the output formats. Private to table/. */
#ifndef TABLE_WRITE_WRITER_H
#define TABLE_WRITE_WRITER_H

#include "table/cell.h"
#include "table/header.h"
#include "table/write/view.h"

struct table_writer {
    const char *title; /* these three are borrowed until writer_end */
    const struct header *header;
    struct buffer *out;
    bool has_header;

    void (*add)(struct table_writer *writer, const struct cell *cells, struct decimal total);
    struct terminal_table *terminal; /* that format alone holds rows back */
};

/* Takes a writer whose first four members are set. */
void writer_begin(struct table_writer *writer, enum table_format format);
void writer_end(struct table_writer *writer);

void terminal_begin(struct table_writer *writer);
void terminal_end(struct table_writer *writer);

#endif
