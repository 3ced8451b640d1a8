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
#include "text/measure.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_ROWS = 50000 };

/* Options on the command line that change which names and columns there are. */
#define FORWARDED_OPTIONS NAME_OPTIONS " member inclusive keep-contexts mapping samples no-demangle"

static const struct input_settings head_only = {.head_only = true};

/* What to ask a reader for, and the names that it gave. */
struct value_query {
    struct completion *completion;
    enum offer kind;
    const char *view;    /* NULL for the one on the command line */
    const char *columns; /* whose cells are wanted; with NULL, the columns' names are */
    bool is_anchored;

    struct names names;
    struct candidate *candidates;
    size_t capacity;
    struct buffer cost; /* the name of the first */
};

static bool is_reader(const struct completion *completion)
{
    return reader_named(completion->tool->name) != NULL;
}

/* A consumer sorts its own table. Its other options are about the reader's. */
static bool wants_own_columns(const struct value_query *query)
{
    return query->kind == OFFER_COLUMNS && query->completion->tool->views &&
           !is_reader(query->completion);
}

static void offer_column(const struct value_query *query, const struct column *column)
{
    const enum offer kind = query->kind;
    const bool is_label = column->role == ROLE_LABEL;
    struct buffer word = {0};

    if (kind == OFFER_COLUMNS || (is_label && (kind == OFFER_LABELS || kind == OFFER_CONDITIONS)))
        put_format(&word, "%s%s", column->name, kind == OFFER_CONDITIONS ? "=" : "");
    else if (kind == OFFER_COSTS && !is_label && column->role != ROLE_RATIO)
        put_string(&word, column->name);
    else if (kind == OFFER_SELF_COSTS && column->role == ROLE_COST &&
             !is_one_of(span_of(column->name), "calls recursive_calls"))
        put_string(&word, cost_name(column->name));
    offer(query->completion, buffer_span(&word), span_of(is_label ? "label" : "cost"));
    buffer_free(&word);
}

/* A cost that no row has is of no use: Cachegrind knows no inclusive ones. */
static void offer_columns(struct value_query *query, struct tsv *tsv, const struct header *header)
{
    bool *is_filled = ecalloc(header->count, sizeof *is_filled);
    int rows = 0;

    for (const struct cell *cells; rows < MOST_ROWS && (cells = tsv_next_row(tsv)); rows++)
        for (size_t i = 0; i < header->count; i++)
            is_filled[i] |= cells[i].kind != CELL_EMPTY;
    for (size_t i = 0; i < header->count; i++)
        if (is_filled[i] || !rows || header->columns[i].role == ROLE_LABEL)
            offer_column(query, &header->columns[i]);
    free(is_filled);
}

static void add_candidate(struct value_query *query, struct candidate candidate)
{
    const size_t count = query->names.count;

    if (is_invented(candidate.name) || names_add(&query->names, candidate.name) < count)
        return;
    RESERVE(query->candidates, query->capacity, count + 1);
    query->candidates[count] = (struct candidate){
        query->names.items[count], arena_copy(&query->names.arena, candidate.description),
        candidate.is_function};
}

/* Each value is described by its first row's main cost. */
static void gather_cells(struct value_query *query, struct tsv *tsv, const struct header *header)
{
    struct buffer value = {0}, description = {0};
    const struct cell *cells;

    for (int rows = 0; rows < MOST_ROWS && (cells = tsv_next_row(tsv)); rows++) {
        description.size = 0;
        if (cells[0].kind == CELL_NUMBER)
            put_rounded(&description, cells[0].number, header->columns[0].name);
        for (size_t i = 0; i < header->count; i++)
            if (is_one_of(span_of(header->columns[i].name), query->columns))
                add_candidate(query,
                              (struct candidate){cell_plain_text(&cells[i], &value),
                                                 buffer_span(&description),
                                                 header->columns[i].meaning == MEANS_FUNCTION});
    }
    buffer_free(&value);
    buffer_free(&description);
}

/* The middle of a word counts only if no word starts with what was typed. */
static void offer_candidates(struct value_query *query)
{
    struct completion *completion = query->completion;
    const enum fit last = query->is_anchored ? FIT_START : FIT_ANYWHERE;

    for (enum fit fit = query->is_anchored ? FIT_START : FIT_WORD;
         fit <= last && !completion->offered.count; fit++)
        for (size_t i = 0; i < query->names.count; i++)
            offer_pattern(completion, query->candidates[i], fit);
}

static void offer_table(struct input *in, void *context)
{
    struct value_query *query = context;
    struct tsv *tsv = tsv_open(in, NULL);
    const struct header *header = tsv_next_table(tsv);

    if (header && query->columns)
        gather_cells(query, tsv, header);
    else if (header && wants_own_columns(query))
        buffer_set(&query->cost, span_of(header->columns[header_main_cost(header)].name));
    else if (header)
        offer_columns(query, tsv, header);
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

static void put_query(struct words *words, const struct reader_info *reader,
                      const struct value_query *query)
{
    const struct completion *completion = query->completion;
    const char *view = query->view;

    if (!view && (is_reader(completion) || !completion->has_own_views))
        view = completion_value(completion, "view");
    words_add(words, "--head-only");
    if (view || !is_reader(completion))
        words_add(words, "--view=%s", view ? view : "functions");
    if (query->kind == OFFER_SNAPSHOTS)
        words_add(words, "--where=kind=detailed|peak");
    /* A consumer asks for these by itself when --cost names one. */
    if (query->kind == OFFER_COSTS && !view && !is_reader(completion) &&
        is_one_of(SPAN("inclusive"), reader->takes))
        words_add(words, "--inclusive");
    for (size_t i = 0; i < completion->option_count; i++) {
        const char *name = completion->options[i].option->name,
                   *value = completion->options[i].value;

        if (is_one_of(span_of(name), FORWARDED_OPTIONS))
            words_add(words, "--%s%s%s", name, value ? "=" : "", value ? value : "");
    }
    words_add(words, "--");
    for (size_t i = 0; i < completion->operand_count; i++)
        words_add(words, "%s", completion->operands[i]);
}

static void ask(const struct reader_info *info, struct value_query *query)
{
    struct completion *completion = query->completion;
    const char *tool = info->tool;
    struct words words = {0};
    struct process reader;

    words_add(&words, "%s", tool);
    if (query->kind == OFFER_VIEWS) {
        words_add(&words, "--complete");
        words_add(&words, "0");
        words_add(&words, "--view=");
    } else {
        put_query(&words, info, query);
    }
    if (process_start(&reader, PROCESS_SIBLING, tool, words.items, -1)) {
        if (query->kind == OFFER_VIEWS)
            offer_lines(completion, reader.output);
        else
            offer_table(reader.output, query);
        process_abandon(&reader);
    }
    words_free(&words);
}

struct member_listing {
    struct traversal traversal;
    struct value_query *query;
};

static void add_member(struct traversal *traversal, struct input *in, bool is_member)
{
    if (is_member)
        add_candidate(((struct member_listing *)traversal)->query,
                      (struct candidate){.name = member_name(traversal->path, in->name)});
}

static void gather_members(struct value_query *query, const char *path)
{
    struct member_listing listing = {{path, &head_only, LOOK_SILENTLY, .visit = add_member}, query};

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

static void answer(struct value_query *query)
{
    struct completion *completion = query->completion;
    struct probe probe;

    if (query->kind == OFFER_MEMBERS) {
        for (size_t i = 0; i < completion->operand_count; i++)
            gather_members(query, completion->operands[i]);
    } else if (is_reader(completion)) {
        ask(reader_named(completion->tool->name), query);
    } else if (probe_open(&probe, completion->operands[0], &head_only)) {
        if (probe.reader)
            ask(probe.reader, query);
        else if (query->kind != OFFER_VIEWS)
            probe_read_tables(&probe, offer_table, query);
        probe_close(&probe);
    }
}

/* A view's COST is the chosen one, or the profile's first, and its LABELS are those of --by. */
static void declare_column(struct header *header, struct value_query *query, struct span name)
{
    const char *by = completion_value(query->completion, "by");
    const char *chosen = completion_value(query->completion, "cost");
    const char *cost = cost_name(chosen ? chosen : buffer_string(&query->cost));
    struct buffer word = {0};

    if (span_is(name, "LABELS")) {
        for (struct span rest = span_of(by ? by : "function"); rest.size;)
            header_add(header, lex_until(&rest, ','));
    } else if (span_ends(name, "COST") && cost[0]) {
        put_format(&word, "%.*s%s", (int)(name.size - strlen("COST")), name.data, cost);
        header_add(header, buffer_span(&word));
    } else {
        put_span(&word, name);
        header_add_all(header, buffer_string(&word));
    }
    buffer_free(&word);
}

static void offer_declared_columns(struct value_query *query)
{
    const struct view *chosen = query->completion->tool->views;
    const char *name = completion_value(query->completion, "view");
    struct header header = {0};

    for (const struct view *view = chosen; view->name; view++)
        if (name && strcmp(name, view->name) == 0)
            chosen = view;
    for (struct span rest = span_of(chosen->columns); rest.size;)
        declare_column(&header, query, lex_word(&rest));
    for (size_t i = 0; i < header.count; i++)
        offer_column(query, &header.columns[i]);
    header_free(&header);
}

/* What stands before the name that is being typed stays: "COLUMN=", other alternatives, "^". */
static void form_query(struct value_query *query)
{
    static const struct {
        const char *view, *columns;
    } sources[OFFER_MEMBERS + 1] = {
        [OFFER_FUNCTIONS] = {"functions", "function"},
        [OFFER_LOCATIONS] = {"functions", "file object"},
        [OFFER_SNAPSHOTS] = {"snapshots", "snapshot"},
        [OFFER_THREADS] = {"threads", "thread"},
    };
    struct span *typed = &query->completion->typed;
    const size_t size = typed->size;

    query->view = sources[query->kind].view;
    query->columns = sources[query->kind].columns;
    if (query->kind == OFFER_CONDITIONS && span_find_byte(*typed, '='))
        query->columns = arena_copy(&query->names.arena, lex_until(typed, '=')).data;
    while (span_find_byte(*typed, '|'))
        lex_until(typed, '|');
    query->is_anchored = lex_char(typed, '^') || query->kind == OFFER_SNAPSHOTS;
    lex_char(typed, '(');
    query->completion->lead.size += size - typed->size;
}

void offer_from_profile(struct completion *completion, enum offer kind)
{
    struct value_query query = {completion, .kind = kind};
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

    /* Messages about a profile that is read only in part would land in the line being typed. */
    if (nowhere < 0 || dup2(nowhere, STDERR_FILENO) < 0)
        return;
    close(nowhere);
    jobs_set_limit(1);
    keep_files(completion);
    form_query(&query);
    if (completion->operand_count)
        answer(&query);
    offer_candidates(&query);
    if (wants_own_columns(&query) || (is_reader(completion) && completion->tool->views &&
                                      !completion->offered.count && !query.columns))
        offer_declared_columns(&query);
    names_free(&query.names);
    free(query.candidates);
    buffer_free(&query.cost);
}
