#include "profile/source.h"

#include "base/diag.h"
#include "base/memory.h"
#include "io/process.h"
#include "profile/stacks.h"
#include "text/lex.h"
#include "text/pattern.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { MATCH, EXCLUDE, WHERE, THREAD, HIDE, FILTER_COUNT, MIN_SHARE = FILTER_COUNT, VIEW };
enum { SIGNALLED = 128 };

/* The options that are handed on. The filters come first. */
static const struct {
    const char *name;
    const char *tool;    /* the one sibling that takes it, or NULL for all */
    const char *purpose; /* completes "needs ..."; NULL if it may go unused */
} handed[] = {
    [MATCH] = {"match", NULL, "function names"},
    [EXCLUDE] = {"exclude", NULL, "function names"},
    [WHERE] = {"where", NULL, "the column that it names"},
    [THREAD] = {"thread", "dmt-cat", "a method trace, or a table with a thread column"},
    [HIDE] = {"hide", NULL, "stacks"},
    [MIN_SHARE] = {"min-share", NULL, "stacks"},
    [VIEW] = {"view", NULL, "a profile or a report; a table is read as it is"},
    {"snapshot", "massif-cat", "a Massif profile; for a table try --where snapshot=RE"},
    {"filters", "dmt-cat", "a method trace"},
    {"clock", "dmt-cat", "a method trace"},
    {"mapping", "dmt-cat", "a method trace"},
    {"keep-contexts", "cg-sort", "a Callgrind profile"},
    {"member", NULL, NULL},
    {"jobs", NULL, NULL},
    {"strict", NULL, NULL},
    {"quiet", NULL, NULL},
};

static struct pattern *thread_pattern;

static void leave_to_reader(const struct option_spec *option, const char *value)
{
    (void)option;
    (void)value;
}

/* clang-format off */
const struct option_group reader_options = {"Reading a profile", (const struct option_spec[]){
    {"view", 'v', "VIEW", "what to ask the profile's reader for", leave_to_reader,
     .choices = "functions stacks calls files lines threads instructions", .offer = OFFER_VIEWS},
    {"snapshot", 0, "WHICH", "Massif: a number, max, peak or last", leave_to_reader,
     .choices = "max peak last", .offer = OFFER_SNAPSHOTS},
    {"keep-contexts", 0, NULL, "Callgrind: tell f'2 and f'caller from f", .set = leave_to_reader},
    {"thread", 0, "RE", "method traces: only these threads",
     set_pattern, &thread_pattern, .offer = OFFER_THREADS},
    {"clock", 0, "WHICH", "method traces: cpu or wall", leave_to_reader, .choices = "cpu wall"},
    {"filters", 'f', "FILE", "method traces: dmtracedump's filter file",
     leave_to_reader, .offer = OFFER_FILES},
    {"mapping", 0, "FILE", "method traces: an R8 or ProGuard mapping",
     leave_to_reader, .offer = OFFER_FILES},
    {0},
}};
/* clang-format on */

struct reading {
    struct feed *feed;
    table_taker *take;
    void *context;
};

/* A sibling's command line. It owns its words, and NULL follows the last. */
struct words {
    const char **items;
    size_t count, capacity;
    struct arena arena;
};

/* Whether the user gave the option, and the consumer leaves it to us. */
static bool is_ours(const struct feed *feed, size_t option)
{
    const char *name = handed[option].name;

    return command_has(feed->command, name) &&
           !(feed->kept && is_one_of(span_of(name), feed->kept));
}

static bool has_conditions(const struct header *header)
{
    for (const struct condition *where = settings.conditions; where; where = where->next)
        if (!header_has(header, where->column))
            return false;
    return true;
}

static void bind_table(struct feed *feed, const struct header *header)
{
    const bool is_table = !feed->origin.tool, is_copy = !is_table && feed->origin.copy >= 0;
    const int stack = header_find(header, SPAN("stack"));

    feed->header = header;
    feed->cells = erealloc(feed->cells, header->count, sizeof *feed->cells);
    feed->source_column = is_copy ? header_find(header, SPAN("source")) : NO_COLUMN;
    feed->stack_column = is_table && is_ours(feed, HIDE) ? stack : NO_COLUMN;
    feed->thread_column =
        is_table && is_ours(feed, THREAD) ? header_find(header, SPAN("thread")) : NO_COLUMN;
    feed->filter = (struct filter){0};
    if (!is_table)
        return;
    filter_open(&feed->filter, header);
    feed->applied_here |= (header_has_functions(header) ? 1U << MATCH | 1U << EXCLUDE : 0) |
                          (has_conditions(header) ? 1U << WHERE : 0) |
                          (feed->thread_column != NO_COLUMN ? 1U << THREAD : 0) |
                          (stack != NO_COLUMN ? 1U << HIDE | 1U << MIN_SHARE : 0);
}

static void read_tables(struct input *in, void *context)
{
    const struct reading *reading = context;
    struct feed *feed = reading->feed;

    feed->in = in;
    feed->tsv = tsv_open(in);
    for (const struct header *header; (header = tsv_next_table(feed->tsv));) {
        bind_table(feed, header);
        reading->take(feed, header, reading->context);
        filter_close(&feed->filter);
    }
    tsv_close(feed->tsv);
    feed->in = NULL;
}

/* The sibling knew a pipe as its standard input. */
static void restore_source(struct feed *feed, struct cell *source)
{
    struct span rest = cell_has_text(source) ? source->text : SPAN("");

    if (lex_char(&rest, '-')) {
        buffer_set(&feed->source, span_of(feed->origin.path));
        put_span(&feed->source, rest);
        *source = cell_text(buffer_span(&feed->source));
    }
}

static void hide_frames(struct feed *feed, struct cell *stack)
{
    if (stack->kind == CELL_STACK)
        *stack = cell_stack(visible_frames(stack->text, &feed->stack));
}

static bool is_kept(struct feed *feed, const struct cell *cells)
{
    if (feed->thread_column != NO_COLUMN &&
        !pattern_matches(thread_pattern,
                         cell_plain_text(&cells[feed->thread_column], &feed->filter.scratch)))
        return false;
    return !feed->filter.is_active || filter_keeps(&feed->filter, cells);
}

const struct cell *feed_next_row(struct feed *feed)
{
    for (const struct cell *cells; (cells = tsv_next_row(feed->tsv));) {
        if (feed->source_column != NO_COLUMN || feed->stack_column != NO_COLUMN)
            cells = memcpy(feed->cells, cells, feed->header->count * sizeof *cells);
        if (feed->source_column != NO_COLUMN)
            restore_source(feed, &feed->cells[feed->source_column]);
        if (feed->stack_column != NO_COLUMN)
            hide_frames(feed, &feed->cells[feed->stack_column]);
        if (is_kept(feed, cells))
            return cells;
    }
    return NULL;
}

PRINTF_LIKE(2, 3) static void add_word(struct words *words, const char *format, ...)
{
    struct buffer word = {0};
    va_list arguments;

    va_start(arguments, format);
    put_vformat(&word, format, arguments);
    va_end(arguments);
    RESERVE(words->items, words->capacity, words->count + 2);
    words->items[words->count++] = arena_copy(&words->arena, buffer_span(&word)).data;
    words->items[words->count] = NULL;
    buffer_free(&word);
}

static void hand_on(struct feed *feed, size_t option, struct words *words)
{
    const char *name = handed[option].name;

    if (!is_ours(feed, option) || (handed[option].tool && !feed_is_for(feed, handed[option].tool)))
        return;
    feed->applied_here |= 1U << option;
    for (size_t i = 0; i < feed->command->argument_count; i++) {
        const struct argument *given = &feed->command->arguments[i];

        if (given->option && given->option->name && strcmp(given->option->name, name) == 0)
            add_word(words, "--%s%s%s", name, given->value ? "=" : "",
                     given->value ? given->value : "");
    }
}

static void add_operand(const struct origin *origin, struct words *words)
{
    const char *path = origin->copy < 0 ? origin->path : "-";

    add_word(words, "--");
    if (origin->report)
        add_word(words, "%s#%" PRIu64, path, origin->report);
    else
        add_word(words, "%s", path);
}

static bool take_over(const struct origin *origin, int status, bool has_output)
{
    if (status == STATUS_USAGE)
        diag_exit(STATUS_USAGE);
    if (status == STATUS_FAILED)
        diag_fail();
    else if (status > SIGNALLED)
        diag_error("%s: %s died: %s", origin->path, origin->tool, strsignal(status - SIGNALLED));
    else if (status != STATUS_DONE)
        diag_error("%s: %s failed with status %d", origin->path, origin->tool, status);
    else if (!has_output)
        diag_error("%s: %s wrote nothing", origin->path, origin->tool);
    return status == STATUS_DONE && has_output;
}

static bool read_sibling(struct reading *reading, const char *const *argv)
{
    const struct origin *origin = &reading->feed->origin;
    const char *const columns = settings.columns;
    struct child child;

    if (origin->copy >= 0)
        lseek(origin->copy, 0, SEEK_SET);
    if (!child_start(&child, argv, origin->copy < 0 ? STDIN_FILENO : origin->copy, STDERR_FILENO)) {
        diag_error("%s: this is %s, and its reader %s cannot be started: %s", origin->path,
                   origin->format->description, argv[0], strerror(errno));
        return false;
    }

    const bool has_output = input_peek(child.output, 1).size != 0;

    child.output->source = span_of(origin->path);
    child.output->is_derived = true;
    settings.columns = NULL; /* --columns is about the user's tables */
    if (has_output)
        read_tables(child.output, reading);
    settings.columns = columns;

    const bool is_sound = !child.output->has_errors && !input_is_broken(child.output);

    return take_over(origin, child_finish(&child), has_output) && is_sound;
}

static bool ask_sibling(struct reading *reading, const char *views, const char *const *arguments)
{
    struct feed *feed = reading->feed;
    char *program = sibling_path(feed->origin.tool);
    struct words words = {0};

    add_word(&words, "%s", program);
    if (!is_ours(feed, VIEW))
        add_word(&words, "--view=%s", views);
    for (; arguments && *arguments; arguments++)
        add_word(&words, "%s", *arguments);
    for (size_t option = 0; option < COUNT_OF(handed); option++)
        hand_on(feed, option, &words);
    add_operand(&feed->origin, &words);

    const bool is_whole = read_sibling(reading, words.items);

    free(program);
    free(words.items);
    arena_free(&words.arena);
    return is_whole;
}

bool feed_open(struct feed *feed, const char *operand)
{
    feed->applied_here = 0;
    return origin_open(&feed->origin, operand);
}

bool feed_read(struct feed *feed, const char *views, const char *const *arguments,
               table_taker *take, void *context)
{
    struct reading reading = {feed, take, context};
    const bool is_whole = feed->origin.tool
                              ? ask_sibling(&reading, views, arguments)
                              : origin_read_tables(&feed->origin, read_tables, &reading);

    /* A filter that tested nothing would pass every row off as a match. */
    for (size_t option = 0; option < FILTER_COUNT && is_whole; option++)
        if (is_ours(feed, option) && !(feed->applied_here & 1U << option))
            usage_error("%s: --%s needs %s", feed->origin.path, handed[option].name,
                        handed[option].purpose);
    feed->applied |= feed->applied_here;
    return is_whole;
}

void feed_close(struct feed *feed)
{
    origin_close(&feed->origin);
    buffer_free(&feed->source);
    buffer_free(&feed->stack);
    free(feed->cells);
    feed->cells = NULL;
}

void feed_finish(const struct feed *feed)
{
    for (size_t option = 0; option < COUNT_OF(handed) && diag_status() != STATUS_FAILED; option++)
        if (handed[option].purpose && is_ours(feed, option) && !(feed->applied & 1U << option))
            usage_error("--%s needs %s", handed[option].name, handed[option].purpose);
}
