#include "prof-list/listing.h"

#include "table/write/rows.h"
#include "text/lex.h"
#include "text/measure.h"

struct lister {
    uint64_t context;
    struct rows *rows;
    struct source_reader sources;

    /* The current function, in one file. */
    const struct costed_line *first;
    struct span unread;
    int64_t lines_read;
};

static void add_row(struct lister *lister, const struct costed_line *costs, int64_t line,
                    struct span text)
{
    rows_add(lister->rows,
             (const struct cell[]){costs ? costs->self : cell_empty(),
                                   costs ? costs->inclusive : cell_empty(), cell_if_known(line),
                                   cell_text(text), cell_text(lister->first->function),
                                   cell_text(lister->first->file)});
}

/* Reads up to line `last`, and lists those from `first` on. Returns the last one's text. */
static struct span read_through(struct lister *lister, int64_t first, int64_t last, bool lists_last)
{
    struct span text = {0};

    while (lister->lines_read < last && lex_line(&lister->unread, &text))
        if (++lister->lines_read >= first && (lists_last || lister->lines_read < last))
            add_row(lister, NULL, lister->lines_read, text);
    return lister->lines_read == last ? text : SPAN("");
}

static void open_source(struct lister *lister, const struct costed_line *first)
{
    lister->first = first;
    lister->unread =
        first->line == UNKNOWN ? SPAN("") : source_reader_text(&lister->sources, first->file);
    lister->lines_read = 0;
}

/* The lines are one function's in one file, in order. Those without a number come last. */
static void list_file(struct lister *lister, const struct costed_line *lines, size_t count)
{
    const int64_t context = lister->context < INT32_MAX ? (int64_t)lister->context : INT32_MAX;

    open_source(lister, lines);
    for (const struct costed_line *line = lines; line < lines + count; line++) {
        const bool is_last = line + 1 == lines + count || line[1].line == UNKNOWN;

        add_row(lister, line, line->line,
                read_through(lister, line->line - context, line->line, false));
        if (line->line != UNKNOWN)
            read_through(lister, 0,
                         is_last || line->line + context < line[1].line ? line->line + context
                                                                        : line[1].line - 1,
                         true);
    }
}

void write_listing(const struct view *view, const struct line_table *table,
                   const struct command *command, uint64_t context, size_t most)
{
    struct header header = header_for_cost(view->columns, cost_name(table->cost));
    struct lister lister = {context, rows_open(view, &header),
                            .sources =
                                source_reader_open(command->settings->includes, command->operands,
                                                   command->operand_count)};
    const struct costed_line *lines = table->lines;

    rows_set_total(lister.rows, table->whole);
    for (size_t first = 0, end = 0; first < table->count && lines[first].rank < most; first = end) {
        while (end < table->count && lines[end].rank == lines[first].rank &&
               span_equal(lines[end].file, lines[first].file))
            end++;
        list_file(&lister, &lines[first], end - first);
    }
    rows_close(lister.rows);
    source_reader_close(&lister.sources);
    header_free(&header);
}
