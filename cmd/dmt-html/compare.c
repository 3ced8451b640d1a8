/* --diff: prof-diff's table, and what else the two profiles can add to it. */
#include "dmt-html/load.h"
#include "dmt-html/slice.h"

#include "base/diag.h"
#include "format/operand.h"
#include "io/process.h"
#include "profile/source.h"
#include "text/lex.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_OWN_WORDS = 8 };

struct diff_section {
    struct store *store;
    const struct command *command;
    const char *kept;
    const char *operands[2];
    struct buffer name;
};

static bool is_handed_on(const struct argument *argument, const char *kept)
{
    return argument->option && !is_one_of(span_of(argument->option->name), kept);
}

/* The user's options follow `defaults`, which end with NULL. The words live in `arena`. */
static const char **diff_command(const struct diff_section *comparison, const char *const *defaults,
                                 struct arena *arena)
{
    const struct command *command = comparison->command;
    const char **words =
        arena_allocate(arena, (command->argument_count + MOST_OWN_WORDS) * sizeof *words);
    char *program = sibling_path("prof-diff");
    struct buffer word = {0};
    size_t count = 0;

    words[count++] = arena_copy(arena, span_of(program)).data;
    while (*defaults)
        words[count++] = *defaults++;
    for (size_t i = 0; i < command->argument_count; i++) {
        const struct argument *given = &command->arguments[i];

        if (!is_handed_on(given, comparison->kept))
            continue;
        word.size = 0;
        put_format(&word, "--%s%s%s", given->option->name, given->value ? "=" : "",
                   given->value ? given->value : "");
        words[count++] = arena_copy(arena, buffer_span(&word)).data;
    }
    words[count++] = "--";
    words[count++] = comparison->operands[0];
    words[count++] = comparison->operands[1];
    words[count] = NULL;
    buffer_free(&word);
    free(program);
    return words;
}

static struct stored_table *read_diff(const struct diff_section *comparison, struct input *in)
{
    const char *const columns = settings.columns;
    struct tsv *tsv = tsv_open(in);
    struct stored_table *table = NULL;

    settings.columns = NULL; /* --columns is about the user's tables */

    const struct header *header = tsv_next_table(tsv);

    if (header)
        table = store_add_table(comparison->store, header, buffer_span(&comparison->name));
    for (const struct cell *cells; table && (cells = tsv_next_row(tsv));)
        table_add_row(table, cells);
    tsv_close(tsv);
    settings.columns = columns;
    return table;
}

/* Returns prof-diff's table, or NULL if the run has failed. */
static struct stored_table *run_diff(const struct diff_section *comparison,
                                     const char *const *defaults)
{
    struct arena arena = {0};
    const char *const *words = diff_command(comparison, defaults, &arena);
    struct stored_table *table = NULL;
    struct child child;
    int status = STATUS_FAILED;

    if (child_start(&child, words, STDIN_FILENO, STDERR_FILENO)) {
        table = input_peek(child.output, 1).size ? read_diff(comparison, child.output) : NULL;
        status = child_finish(&child);
    } else {
        diag_error("%s cannot be started: %s", words[0], strerror(errno));
    }
    arena_free(&arena);
    if (status == STATUS_USAGE)
        diag_exit(STATUS_USAGE);
    if (status == STATUS_FAILED)
        diag_fail();
    else if (status != STATUS_DONE || !table)
        diag_error("prof-diff ended with status %d and no whole result", status);
    return status == STATUS_DONE ? table : NULL;
}

struct tally {
    struct stored_table *diff;
    struct cell total;
};

static void add_up(struct feed *feed, const struct header *header, void *context)
{
    struct tally *tally = context;
    const char *cost = tally->diff->compared ? tally->diff->compared : header->columns[0].name;
    const int column = header_column(header, cost);

    if (column == NO_COLUMN || header->columns[column].role != ROLE_COST)
        return;
    tally->diff->compared =
        arena_copy(&tally->diff->store->arena, span_of(header->columns[column].name)).data;
    if (!tally->total.kind)
        tally->total = cell_count(0);
    for (const struct cell *cells; (cells = feed_next_row(feed));)
        sum_add(&tally->total, cells[column]);
}

/* prof-diff's table names no unit and lacks the unchanged rows. Returns whether both are traces. */
static bool find_totals(const struct diff_section *comparison, struct stored_table *diff)
{
    static const char *const quietly[] = {"--quiet", NULL};
    struct feed feed = {comparison->command, .kept = "strict"};
    bool are_traces = true;

    for (size_t i = 0; i < COUNT_OF(comparison->operands); i++) {
        struct tally tally = {.diff = diff};

        if (!feed_open(&feed, comparison->operands[i]))
            return false;
        are_traces &= feed_is_for(&feed, "dmt-cat");
        feed_read(&feed, "functions", quietly, add_up, &tally);
        feed_close(&feed);
        diff->totals[i] = tally.total;
    }
    return are_traces;
}

/* Whether prof-diff compared the functions just as their readers give them. */
static bool is_plain(const struct diff_section *comparison)
{
    static const char *const options[] = {"view", "snapshot", "hide", "min-share", "normalize"};

    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (command_has(comparison->command, options[i]))
            return false;
    return operand_is_stored(comparison->operands[0]) && operand_is_stored(comparison->operands[1]);
}

static void add_trace_diff(const struct diff_section *comparison, const char *option)
{
    struct stored_table *table =
        run_diff(comparison, (const char *[]){option, "--by=function,signature", "--quiet", NULL});

    if (table)
        table->compared = option + strlen("--cost=");
}

void load_diff(struct store *store, const struct command *command, struct diff_request request)
{
    struct diff_section comparison = {
        store, command, request.kept,
        .operands = {request.old, command->operand_count ? command->operands[0] : "-"}};

    put_format(&comparison.name, "%s" ARROW "%s", comparison.operands[0], comparison.operands[1]);

    struct stored_table *diff = run_diff(&comparison, (const char *[]){NULL});

    if (diff)
        diff->compared = request.cost;
    if (diff && is_plain(&comparison) && find_totals(&comparison, diff) && !request.cost &&
        !command_has(command, "by")) {
        add_trace_diff(&comparison, "--cost=incl_us");
        add_trace_diff(&comparison, "--cost=calls");
    }
    buffer_free(&comparison.name);
}
