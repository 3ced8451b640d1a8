/* Looking ahead in a table for its header, which sort or a spreadsheet may have moved. */
#ifndef TABLE_READ_FIND_HEADER_H
#define TABLE_READ_FIND_HEADER_H

#include "io/input.h"
#include "text/lex.h"

struct header_search {
    struct input *in;
    char separator;
    struct buffer *header_line; /* receives the line */
    bool header_has_moved;      /* result: rows lie above it */
};

/* Finds the first header, if there is one. Consumes a title above it, but no row. */
bool find_first_header(struct header_search *search);

/* Looks at the line `*offset` bytes ahead without consuming it, and steps over it. */
bool peek_line(struct input *in, size_t *offset, struct span *line);

/* Or a code fence. */
static inline bool is_empty_row(struct span line, char separator)
{
    if (lex_literal(&line, "```"))
        lex_run(&line, LOWER_CASE);
    while (lex_char(&line, separator) || lex_char(&line, ' '))
        continue;
    return line.size == 0;
}

#endif
