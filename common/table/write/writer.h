/* One header and its rows, being written in one of the output formats. Private to table/. */
#ifndef TABLE_WRITE_WRITER_H
#define TABLE_WRITE_WRITER_H

#include "table/cell.h"
#include "table/header.h"
#include "table/write/view.h"

/* In the formats for people, these cells follow those of each row. table/write/rows.h sets them. */
enum row_note { NOTE_SUBJECT, NOTE_COST, NOTE_MARK, NOTE_SERIES, NOTE_COUNT };

static inline size_t note_count(enum table_format format)
{
    return format == AS_TERMINAL || format == AS_MARKDOWN ? NOTE_COUNT : 0;
}

struct table_writer {
    const struct view *view; /* these four are borrowed until writer_end */
    const struct header *header;
    struct buffer *out;
    const char *sort;
    bool has_header;
    bool is_reordered, is_filtered; /* since the tool added the rows */

    void (*add)(struct table_writer *writer, const struct cell *cells, struct decimal total);
    struct terminal_table *terminal; /* that format alone holds rows back */
    struct buffer mark;              /* what the marked rows have in common */
};

/* Takes a writer whose members before `add` are set, and the others zero. */
void writer_begin(struct table_writer *writer, enum table_format format);
void writer_end(struct table_writer *writer);

/* Whether the row is marked. The reason is kept for the legend. */
bool writer_note_mark(struct table_writer *writer, const struct cell *cells);

void terminal_begin(struct table_writer *writer);
void terminal_end(struct table_writer *writer);

#endif
