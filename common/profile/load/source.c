#include "profile/load/source.h"

#include "base/diag.h"
#include "io/process.h"
#include "profile/load/delivery.h"
#include "text/lex.h"

#include <inttypes.h>
#include <unistd.h>

#define TAKEN_BY_ALL_READERS "view match exclude where member jobs strict quiet " NAME_OPTIONS

#define LABELS_OF_FUNCTIONS                                                                        \
    "function signature class method file object caller callee caller_file callee_file "           \
    "caller_signature callee_signature"

/* The shared options that must not go unused, and what completes "needs ...". */
static const struct {
    const char *name, *need;
    bool is_filter; /* one that tested nothing would pass every row off as a match */
} needs[] = {
    {"match", "function names", true},
    {"exclude", "function names", true},
    {"where", "the column that it names", true},
    {"thread", "a profile with threads, or a table with a thread column", true},
    {"own", "a profile whose frames have files, such as Massif's or perf's", true},
    {"time", "a profile with timed records: a method trace, or perf's", true},
    {"hide", "stacks", true},
    {"focus", "stacks", true},
    {"min-share", "stacks", false},
    {"max-depth", "stacks", false},
    {"view", "a profile or a report; a table is read as it is", false},
};

/* The long name of an argument that is an option, and that the consumer leaves to us; else NULL. */
static const char *option_at(const struct source *source, size_t argument)
{
    const struct option_spec *option = source->command->arguments[argument].option;

    return option && option->name && !is_one_of(span_of(option->name), source->kept) ? option->name
                                                                                     : NULL;
}

void source_mark_applied(struct source *source, const char *names)
{
    for (size_t i = 0; i < source->command->argument_count; i++)
        if (option_at(source, i) && is_one_of(span_of(option_at(source, i)), names))
            source->is_applied[i] = source->is_applied_here[i] = true;
}

static struct span column_of(const char *condition)
{
    struct span rest = span_of(condition);

    return lex_until(&rest, '=');
}

static bool is_late(const struct source *source, const char *late, size_t argument)
{
    const char *name = option_at(source, argument);

    return name && late && is_one_of(span_of(name), late) &&
           (strcmp(name, "where") != 0 ||
            is_one_of(column_of(source->command->arguments[argument].value), LABELS_OF_FUNCTIONS));
}

void source_mark_table(struct source *source, const struct header *header)
{
    const bool is_table = !source->probe.reader;

    source_mark_applied(source, is_table && header_has(header, "thread") ? "thread" : "");
    source_mark_applied(source, is_table && header_has(header, "stack") ? STACK_OPTIONS : "");
    source_mark_applied(source, header_has_functions(header) ? "match exclude" : "");
    for (size_t i = 0; i < source->command->argument_count; i++)
        if (option_at(source, i) && strcmp(option_at(source, i), "where") == 0 &&
            header_find(header, column_of(source->command->arguments[i].value)) != NO_COLUMN)
            source->is_applied[i] = source->is_applied_here[i] = true;
}

static bool offers(const struct reader_info *reader, struct span name)
{
    for (const struct option_spec *option = reader->options; option && option->name; option++)
        if (span_is(name, option->name))
            return true;
    return false;
}

static bool takes(const struct reader_info *reader, struct span option)
{
    const struct span name = lex_until(&option, '=');

    return is_one_of(name, TAKEN_BY_ALL_READERS) || is_one_of(name, reader->takes) ||
           offers(reader, name);
}

bool source_takes(const struct source *source, const char *option)
{
    return source->probe.reader && takes(source->probe.reader, span_of(option));
}

bool source_hands_on(const struct source *source, const char *option)
{
    return command_has(source->command, option) && !is_one_of(span_of(option), source->kept);
}

void source_forbid_folding(const struct source *source)
{
    const char *option = source_hands_on(source, "min-share") ? "min-share" : "max-depth";

    if (source_hands_on(source, option))
        usage_error("%s: --%s needs a profile; give it to the tool that wrote the table",
                    source->probe.path, option);
}

static void put_question(struct words *words, struct source *source, struct question question)
{
    const struct probe *probe = &source->probe;
    const bool has_view = source_hands_on(source, "view");

    words_add(words, "%s", probe->reader->tool);
    words_add(words, "--piped-to-consumer");
    if (!has_view && question.views)
        words_add(words, "--view=%s", question.views);
    if (!has_view && (!question.views || question.is_optional))
        words_add(words, "--everything");
    for (size_t i = 0; i < MOST_QUESTION_OPTIONS; i++)
        if (question.options[i] && source_takes(source, question.options[i]))
            words_add(words, "--%s", question.options[i]);
    for (size_t i = 0; i < source->command->argument_count; i++) {
        const char *name = option_at(source, i), *value = source->command->arguments[i].value;

        if (name && !is_late(source, question.late, i) && source_takes(source, name)) {
            words_add(words, "--%s%s%s", name, value ? "=" : "", value ? value : "");
            source_mark_applied(source, name);
        }
    }
    if (question.more_views)
        words_add(words, "--view=%s", question.more_views);
    if (source->command->settings->output)
        words_add(words, "--consumers-output=%s", source->command->settings->output);
    words_add(words, "--");
    if (probe->report)
        words_add(words, "%s#%" PRIu64, probe->copy < 0 ? probe->path : "-", probe->report);
    else
        words_add(words, "%s", probe->copy < 0 ? probe->path : "-");
}

static bool run_reader(struct delivery *delivery, const char *const *argv)
{
    const struct probe *probe = &delivery->source->probe;
    struct process reader;

    if (probe->copy >= 0)
        lseek(probe->copy, 0, SEEK_SET);
    if (!process_start(&reader, PROCESS_SIBLING, probe->path, argv,
                       probe->copy < 0 ? STDIN_FILENO : probe->copy))
        return false;

    const bool has_output = input_peek(reader.output, 1).size != 0;

    reader.output->source = span_of(probe->path);
    reader.output->is_derived = true;
    if (has_output)
        deliver_tables(reader.output, delivery);

    const bool is_sound = !reader.output->has_errors && !input_is_broken(reader.output);

    if (!process_finish(&reader))
        return false;
    if (!has_output)
        diag_error("%s: %s wrote nothing", probe->path, argv[0]);
    return has_output && is_sound;
}

/* NULL if the option may go unused. */
static const char *need_of(const char *name, bool filters_only)
{
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (strcmp(name, needs[i].name) == 0)
            return needs[i].is_filter || !filters_only ? needs[i].need : NULL;
    for (const struct reader_info *const *reader = all_readers(); *reader; reader++)
        if (!filters_only && offers(*reader, span_of(name)))
            return (*reader)->subject;
    return NULL;
}

static void split_filters(struct source *source, const struct filter_settings *filter)
{
    struct condition *copy = source->conditions =
        ecalloc(source->command->argument_count, sizeof *source->conditions);

    source->on_functions = (struct filter_settings){filter->match, .exclude = filter->exclude};
    source->on_runs.threads = filter->threads;
    for (const struct condition *where = filter->conditions; where; where = where->next, copy++) {
        struct filter_settings *own = is_one_of(span_of(where->column), LABELS_OF_FUNCTIONS)
                                          ? &source->on_functions
                                          : &source->on_runs;

        *copy = (struct condition){where->column, where->pattern, own->conditions};
        own->conditions = copy;
    }
}

void source_start(struct source *source, const struct command *command, const char *kept)
{
    *source = (struct source){command, .kept = kept ? kept : "",
                              .is_applied = ecalloc(command->argument_count, sizeof(bool)),
                              .is_applied_here = ecalloc(command->argument_count, sizeof(bool))};
    split_filters(source, &command->settings->filter);
    source->frames = command->settings->stacks;
    if (is_one_of(SPAN("focus"), source->kept))
        source->frames.focus = NULL;
    renamer_open(&source->renamer, &command->settings->names);
}

bool source_open(struct source *source, const char *operand)
{
    memset(source->is_applied_here, 0, source->command->argument_count * sizeof(bool));
    return probe_open(&source->probe, operand, &source->command->settings->input);
}

bool source_read(struct source *source, struct question question, struct row_sink *const *sinks)
{
    struct delivery delivery = {source, sinks, .late = question.late};
    struct words words = {0};

    if (source->probe.reader)
        put_question(&words, source, question);

    const bool is_whole = words.items
                              ? run_reader(&delivery, words.items)
                              : probe_read_tables(&source->probe, deliver_tables, &delivery);

    for (size_t i = 0; i < source->command->argument_count && is_whole; i++) {
        const char *name = source->is_applied_here[i] ? NULL : option_at(source, i);

        if (name && need_of(name, true))
            usage_error("%s: --%s needs %s", source->probe.path, name, need_of(name, true));
    }
    words_free(&words);
    delivery_free(&delivery);
    return is_whole;
}

void source_close(struct source *source)
{
    probe_close(&source->probe);
}

void source_finish(struct source *source)
{
    for (size_t i = 0; i < source->command->argument_count; i++) {
        const char *name = source->is_applied[i] ? NULL : option_at(source, i);

        if (name && need_of(name, false) && diag_status() != STATUS_FAILED)
            usage_error("--%s needs %s", name, need_of(name, false));
    }
    free(source->conditions);
    free(source->is_applied);
    free(source->is_applied_here);
    renamer_close(&source->renamer);
}
