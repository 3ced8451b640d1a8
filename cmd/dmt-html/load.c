#include "load.h"

#include "base/diag.h"
#include "cli/feed.h"
#include "io/child.h"
#include "text/lex.h"

#include <errno.h>
#include <unistd.h>

/* What makes the best page of each kind of profile. */
static const struct request {
    const char *tool, *views;
    const char *arguments[3];
} requests[] = {
    {"dmt-cat", "meta,functions,calls,threads,filters,stacks", {"--min-share=0.01"}},
    {"massif-cat", "meta,snapshots,functions,stacks", {"--min-share=0.01"}},
    {"cg-sort", "meta,functions,calls", {"--inclusive"}},
    {"gprof-flat", "meta,functions,calls", {0}},
    {"asm-hot", "meta,functions,instructions,regions,loops,inlined,stacks", {0}},
    {NULL, "meta,functions", {0}},
};

struct loading {
    struct store *store;
    size_t operand;
    bool is_background;
};

static void take_table(struct feed *feed, const struct header *header, void *context)
{
    const struct loading *loading = context;
    struct table *table = store_add_table(
        loading->store, header, feed->origin.tool ? span_of(feed->origin.path) : feed->in->source);

    table->operand = loading->operand;
    table->is_background = loading->is_background;
    for (const struct cell *cells; (cells = feed_next_row(feed));)
        table_add_row(table, cells);
}

static void load_operand(struct feed *feed, struct loading loading)
{
    static const char *const every_snapshot[] = {"--snapshot=all", "--quiet", NULL};
    const bool has_views = command_has(feed->command, "view");
    const struct request *request = requests;

    while (request->tool && !feed_is_for(feed, request->tool))
        request++;
    if (!feed_read(feed, request->views, has_views ? NULL : request->arguments, take_table,
                   &loading))
        return;
    /* The tables are of one snapshot, which massif-cat chooses; the chart needs them all. */
    loading.is_background = true;
    if (feed_is_for(feed, "massif-cat") && !has_views && !command_has(feed->command, "snapshot"))
        feed_read(feed, "functions", every_snapshot, take_table, &loading);
}

void load_operands(struct store *store, const struct command *command)
{
    struct feed feed = {.command = command};

    for (size_t i = 0; i == 0 || i < command->operand_count; i++) {
        if (feed_open(&feed, command->operand_count ? command->operands[i] : "-")) {
            load_operand(&feed, (struct loading){store, i, false});
            feed_close(&feed);
        }
    }
    feed_finish(&feed);
}

static bool is_handed_on(const struct argument *argument, const char *kept)
{
    for (struct span rest = span_of(kept); argument->option && rest.size;)
        if (span_is(lex_word(&rest), argument->option->name))
            return false;
    return argument->option != NULL;
}

/* The words live in `arena`. */
static const char **diff_command(const struct command *command, const char *old, const char *kept,
                                 struct arena *arena)
{
    const char **words = arena_allocate(arena, (command->argument_count + 5) * sizeof *words);
    char *program = sibling_path("prof-diff");
    struct buffer word = {0};
    size_t count = 0;

    words[count++] = arena_copy(arena, span_of(program)).data;
    for (size_t i = 0; i < command->argument_count; i++) {
        const struct argument *given = &command->arguments[i];

        if (!is_handed_on(given, kept))
            continue;
        word.size = 0;
        put_format(&word, "--%s%s%s", given->option->name, given->value ? "=" : "",
                   given->value ? given->value : "");
        words[count++] = arena_copy(arena, buffer_span(&word)).data;
    }
    words[count++] = "--";
    words[count++] = old;
    words[count++] = command->operand_count ? command->operands[0] : "-";
    words[count] = NULL;
    buffer_free(&word);
    free(program);
    return words;
}

static void read_diff(struct store *store, struct input *in, struct span name)
{
    struct tsv *tsv = tsv_open(in);

    for (const struct header *header; (header = tsv_next_table(tsv));) {
        struct table *table = store_add_table(store, header, name);

        for (const struct cell *cells; (cells = tsv_next_row(tsv));)
            table_add_row(table, cells);
    }
    tsv_close(tsv);
}

static void run_diff(struct store *store, const char *const *words, struct span name)
{
    struct child child;

    if (!child_start(&child, words, STDIN_FILENO, STDERR_FILENO)) {
        diag_error("%s cannot be started: %s", words[0], strerror(errno));
        return;
    }
    settings.columns = NULL; /* --columns is about the user's tables */
    if (input_peek(child.output, 1).size)
        read_diff(store, child.output, name);

    const int status = child_finish(&child);

    if (status == STATUS_USAGE)
        diag_exit(STATUS_USAGE);
    if (status == STATUS_FAILED)
        diag_fail();
    else if (status != STATUS_DONE || !store->count)
        diag_error("prof-diff ended with status %d and no result", status);
}

void load_diff(struct store *store, const struct command *command, const char *old,
               const char *kept)
{
    struct arena arena = {0};
    struct buffer name = {0};

    put_format(&name, "%s \xe2\x86\x92 %s", old,
               command->operand_count ? command->operands[0] : "-");
    run_diff(store, diff_command(command, old, kept, &arena), buffer_span(&name));
    buffer_free(&name);
    arena_free(&arena);
}
