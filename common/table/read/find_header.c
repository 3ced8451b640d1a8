#include "table/read/find_header.h"

#include "base/limits.h"
#include "table/read/field_value.h"
#include "table/read/fields.h"

enum { LONGEST_LOOK = 64 << 20, MOST_TITLE_LINES = 10 };

bool peek_line(struct input *in, size_t *offset, struct span *line)
{
    for (size_t wanted = *offset + 1; *offset < LONGEST_LOOK;) {
        const struct span ahead = input_peek(in, wanted);
        struct span rest = span_drop(ahead, *offset);

        if (span_find_byte(rest, '\n') || ahead.size < wanted) {
            const bool found = lex_line(&rest, line);

            *offset = ahead.size - rest.size;
            return found;
        }
        if (rest.size > LIMIT_LINE_BYTES)
            break;
        wanted = ahead.size + 1 + rest.size / 2;
    }
    return false;
}

static bool has_a_number(const struct header_search *search, struct span line)
{
    for (struct span field; line.size;) {
        lex_field(&line, search->separator, &field);
        if (looks_like_number(field_content(field)))
            return true;
    }
    return false;
}

/* Lines above the header are rows that sort has put there, unless none of them holds a number. */
static void skip_title(struct header_search *search)
{
    size_t offset = 0, count = 0;
    struct span line;

    for (; peek_line(search->in, &offset, &line) &&
           !span_equal(line, buffer_span(search->header_line));
         count++)
        if (count == MOST_TITLE_LINES || has_a_number(search, line))
            return;
    while (count-- && input_line(search->in, &line))
        if (!is_empty_row(line, search->separator) && !span_starts(line, "sep=")) /* Excel's */
            input_note(search->in, search->in->line, "passed over a title above the header");
    search->header_has_moved = false;
}

bool find_first_header(struct header_search *search)
{
    size_t offset = 0, rows_before = 0;
    bool found = false;

    for (struct span line; peek_line(search->in, &offset, &line);) {
        const enum header_likeness likeness = header_likeness(line, search->separator);
        const bool has_fields = span_find_byte(line, search->separator) != NULL;

        if (likeness == HEADER_SURE || (likeness == HEADER_POSSIBLE && !found)) {
            buffer_set(search->header_line, line);
            search->header_has_moved = rows_before != 0;
            found = true;
        }
        /* A lone name may be a title, with the true header just below it. */
        if (likeness == HEADER_SURE || (found && likeness == HEADER_NOT && has_fields &&
                                        !is_empty_row(line, search->separator)))
            break;
        rows_before += has_fields && !is_empty_row(line, search->separator);
    }
    if (found)
        skip_title(search);
    return found;
}
