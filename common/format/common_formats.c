#include "format/format.h"

#include "table/read/fields.h"
#include "text/lex.h"
#include "text/suffix.h"

enum { SAMPLE_LINES = 20 };

/* "main;file;read 30" may be a header, but only the lines below can tell. */
static bool may_be_folded_stack(struct span line)
{
    return !span_find_byte(line, '\t') && is_digit(lex_peek(cut_word(&line))) && line.size;
}

static bool starts_with_header(struct span head)
{
    struct span line;

    return span_find_byte(head, '\n') && lex_line(&head, &line) && !may_be_folded_stack(line) &&
           header_likeness(line, fields_separator(line)) == HEADER_SURE;
}

/* Rows whose header is missing, or is further down, or names only the user's own columns. */
static bool has_rows(struct span head)
{
    const char separator = fields_separator(head);
    int lines = 0, separated = 0;

    if (span_find_byte(head, '\0'))
        return false;
    for (struct span line; lines < SAMPLE_LINES && lex_line(&head, &line);) {
        if (header_likeness(line, separator) == HEADER_SURE ||
            (lines == 0 && span_find_byte(line, separator) && header_likeness(line, separator) &&
             !span_find(line, ", "))) /* that would be prose */
            return true;
        lines += line.size != 0;
        separated +=
            span_find_byte(line, separator) && (separator == '\t' || is_digit(line.data[0]));
    }
    return separated * 2 > lines;
}

static bool is_empty(struct span head)
{
    lex_run(&head, " \t\r\n");
    return head.size == 0;
}

static bool is_elf(struct span head)
{
    return span_starts(head, "\177ELF");
}

const struct format format_tsv = {"a table", "cg-sort", EVIDENCE_OPENING, starts_with_header, NULL};
const struct format format_loose_tsv = {"a table", "cg-sort", EVIDENCE_SHAPE, has_rows, NULL};
const struct format format_empty = {"an empty input", NULL, EVIDENCE_SHAPE, is_empty, NULL};
const struct format format_elf = {"an executable, not a profile", NULL, EVIDENCE_OPENING, is_elf,
                                  "pipe in the output of gprof-flat PROG GMON"};
