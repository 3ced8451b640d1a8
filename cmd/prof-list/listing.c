#include "prof-list/listing.h"

#include "base/diag.h"
#include "table/write/rows.h"
#include "text/lex.h"
#include "text/measure.h"

struct lister {
    const struct command *command;
    uint64_t context;
    struct rows *rows;
    struct timespec recorded; /* when the oldest profile was written; 0 if unknown */
    struct names missing, newer;

    /* The current function, in one file. */
    const struct costed_line *first;
    struct source_file source;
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
    const bool is_read =
        source_file_read(&lister->source, first->file, lister->command->settings->includes);

    lister->first = first;
    lister->unread = is_read ? buffer_span(&lister->source.text) : SPAN("");
    lister->lines_read = 0;
    lex_literal(&lister->unread, "\357\273\277");
    if (!is_read && first->line != UNKNOWN)
        names_add(&lister->missing, first->file);
    else if (is_read && lister->recorded.tv_sec && is_later(lister->source.time, lister->recorded))
        names_add(&lister->newer, first->file);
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

static void warn_of(struct names *files, const char *fault, const char *advice)
{
    if (files->count == 1)
        diag_warning(files->items[0].data, "the source %s%s", fault, advice);
    else if (files->count)
        diag_warning(files->items[0].data, "this source %s, like %zu more%s", fault,
                     files->count - 1, advice);
    names_free(files);
}

static struct timespec oldest_operand(const struct command *command)
{
    struct timespec oldest = {0}, own;

    for (size_t i = 0; i < command->operand_count; i++)
        if (file_time(command->operands[i], &own) && (!oldest.tv_sec || is_later(oldest, own)))
            oldest = own;
    return oldest;
}

void write_listing(const struct view *view, const struct line_table *table,
                   const struct command *command, uint64_t context, size_t most)
{
    struct header header = header_for_cost(view->columns, cost_name(table->cost));
    struct lister lister = {command, context, rows_open(view, &header),
                            .recorded = oldest_operand(command)};
    const struct costed_line *lines = table->lines;

    rows_set_total(lister.rows, table->whole);
    for (size_t first = 0, end = 0; first < table->count && lines[first].rank < most; first = end) {
        while (end < table->count && lines[end].rank == lines[first].rank &&
               span_equal(lines[end].file, lines[first].file))
            end++;
        list_file(&lister, &lines[first], end - first);
    }
    rows_close(lister.rows);
    warn_of(&lister.missing, "cannot be read", "; -I DIR says where sources have moved");
    warn_of(&lister.newer, "is newer than the profile", ", so lines may have moved");
    buffer_free(&lister.source.text);
    header_free(&header);
}
