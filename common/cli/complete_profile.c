/*
 * Values from the profile on the command line. Its reader runs as a child, on the head alone and
 * with its messages thrown away, so that whatever happens to it the shell just gets fewer offers.
 */
#include "cli/complete.h"

#include "base/jobs.h"
#include "format/operand.h"
#include "format/probe.h"
#include "io/process.h"
#include "table/read/tsv.h"
#include "text/lex.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_OFFERS = 100, MOST_ROWS = 50000 };

static const struct input_settings head_only = {.head_only = true};

/* Offers a pattern that matches `name`. A dot matches itself, and is left as people type it. */
static void offer_pattern(struct completion *completion, struct span name, struct span description)
{
    const struct span typed = completion->typed;
    struct buffer pattern = {0};

    if (completion->offered.count >= MOST_OFFERS)
        return;
    for (size_t i = 0; i < name.size; i++) {
        if (span_find_byte(SPAN("\\^$|?*+()[{"), name.data[i]))
            put_char(&pattern, '\\');
        put_char(&pattern, name.data[i]);
    }
    offer(completion, buffer_span(&pattern), description);
    if (span_equal(span_take(name, typed.size), typed)) {
        completion->typed.size = 0;
        offer(completion, buffer_span(&pattern), description);
        completion->typed = typed;
    }
    buffer_free(&pattern);
}

static void offer_columns(struct completion *completion, const struct header *header,
                          enum offer kind)
{
    struct buffer word = {0};

    for (size_t i = 0; i < header->count; i++) {
        const bool is_label = header->columns[i].role == ROLE_LABEL;

        word.size = 0;
        put_format(&word, "%s%s", header->columns[i].name, kind == OFFER_CONDITIONS ? "=" : "");
        if (kind == OFFER_COLUMNS || is_label == (kind != OFFER_COSTS))
            offer(completion, buffer_span(&word), span_of(is_label ? "label" : "cost"));
    }
    buffer_free(&word);
}

/* Each value is described by its row's main cost. */
static void offer_cells(struct completion *completion, struct tsv *tsv, const struct header *header,
                        int column)
{
    struct buffer value = {0}, description = {0};
    const struct cell *cells;

    for (int rows = 0; column != NO_COLUMN && rows < MOST_ROWS && (cells = tsv_next_row(tsv));
         rows++) {
        description.size = 0;
        put_cell(&description, &cells[0], ESCAPE_TERMINAL);
        put_format(&description, " %s", header->columns[0].name);
        offer_pattern(completion, cell_plain_text(&cells[column], &value),
                      buffer_span(&description));
    }
    buffer_free(&value);
    buffer_free(&description);
}

/* What to ask a reader for. Without a column, the offers are the names of the columns. */
struct value_query {
    struct completion *completion;
    enum offer kind;
    const char *view; /* NULL for the one on the command line */
    struct span column;
};

static void offer_table(struct input *in, void *context)
{
    const struct value_query *question = context;
    struct completion *completion = question->completion;
    struct tsv *tsv = tsv_open(in, NULL);
    const struct header *header = tsv_next_table(tsv);

    if (header && question->column.size)
        offer_cells(completion, tsv, header, header_find(header, question->column));
    else if (header)
        offer_columns(completion, header, question->kind);
    tsv_close(tsv);
}

/* The views of another tool are what its own completion offers. */
static void offer_lines(struct completion *completion, struct input *in)
{
    for (struct span line; input_line(in, &line);) {
        lex_literal(&line, "--view=");

        const struct span value = lex_until(&line, '\t');

        offer(completion, value, line);
    }
}

static void ask(const char *tool, struct value_query *question)
{
    struct completion *completion = question->completion;
    const char *view = question->view ? question->view : completion->view;
    struct words words = {0};
    struct process reader;

    words_add(&words, "%s", tool);
    if (question->kind == OFFER_VIEWS) {
        words_add(&words, "--complete");
        words_add(&words, "0");
        words_add(&words, "--view=");
    } else {
        words_add(&words, "--head-only");
        if (view || !completion->is_reader)
            words_add(&words, "--view=%s", view ? view : "functions");
        words_add(&words, "--");
        for (size_t i = 0; i < completion->operand_count; i++)
            words_add(&words, "%s", completion->operands[i]);
    }
    if (process_start(&reader, PROCESS_SIBLING, tool, words.items, -1)) {
        if (question->kind == OFFER_VIEWS)
            offer_lines(completion, reader.output);
        else
            offer_table(reader.output, question);
        process_abandon(&reader);
    }
    words_free(&words);
}

struct member_listing {
    struct traversal traversal;
    struct completion *completion;
};

static void offer_member(struct traversal *traversal, struct input *in, bool is_member)
{
    if (is_member)
        offer_pattern(((struct member_listing *)traversal)->completion,
                      member_name(traversal->path, in->name), SPAN(""));
}

static void offer_members(struct completion *completion, const char *path)
{
    struct member_listing listing = {{path, &head_only, LOOK_SILENTLY, .visit = offer_member},
                                     completion};

    traverse_path(&listing.traversal, false);
}

/* Keeps the operands that can be read without waiting on anyone. */
static void keep_files(struct completion *completion)
{
    size_t kept = 0;

    for (size_t i = 0; i < completion->operand_count; i++)
        if (operand_is_stored(completion->operands[i]))
            completion->operands[kept++] = completion->operands[i];
    completion->operand_count = kept;
}

static void answer(struct value_query *question)
{
    struct completion *completion = question->completion;
    struct probe probe;

    if (completion->is_reader) {
        ask(completion->tool->name, question);
    } else if (probe_open(&probe, completion->operands[0], &head_only)) {
        if (probe.reader)
            ask(probe.reader->tool, question);
        else if (question->kind != OFFER_VIEWS)
            probe_read_tables(&probe, offer_table, question);
        probe_close(&probe);
    }
}

static void offer_declared_columns(struct completion *completion, enum offer kind)
{
    const struct view *chosen = completion->tool->views;
    struct header header = {0};

    for (const struct view *view = chosen; view->name; view++)
        if (completion->view && strcmp(completion->view, view->name) == 0)
            chosen = view;
    header_add_all(&header, chosen->columns);
    offer_columns(completion, &header, kind);
    header_free(&header);
}

static struct value_query form_question(struct completion *completion, enum offer kind)
{
    struct value_query question = {completion, .kind = kind};
    const char *start = completion->typed.data;

    if (kind == OFFER_FUNCTIONS)
        question = (struct value_query){completion, kind, "functions", SPAN("function")};
    else if (kind == OFFER_SNAPSHOTS)
        question = (struct value_query){completion, kind, "snapshots", SPAN("snapshot")};
    else if (kind == OFFER_THREADS)
        question = (struct value_query){completion, kind, "threads", SPAN("thread")};
    else if (kind == OFFER_CONDITIONS && span_find_byte(completion->typed, '='))
        question.column = lex_until(&completion->typed, '=');
    lex_char(&completion->typed, '^');
    completion->lead.size += (size_t)(completion->typed.data - start);
    return question;
}

void offer_from_profile(struct completion *completion, enum offer kind)
{
    struct value_query question = form_question(completion, kind);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

    /* Messages about a profile that is read only in part would land in the line being typed. */
    if (nowhere < 0 || dup2(nowhere, STDERR_FILENO) < 0)
        return;
    close(nowhere);
    jobs_set_limit(1);
    keep_files(completion);
    if (kind == OFFER_MEMBERS) {
        for (size_t i = 0; i < completion->operand_count; i++)
            offer_members(completion, completion->operands[i]);
        return;
    }
    if (completion->operand_count)
        answer(&question);
    if (completion->is_reader && !completion->offered.count && !question.column.size)
        offer_declared_columns(completion, kind);
}
