/* The graph needs every row but comes first, so the table and its trees wait in a spool. */
#include "massif-cat/report/report.h"

#include "base/memory.h"
#include "io/output.h"
#include "io/spool.h"
#include "text/escape.h"
#include "text/lex.h"
#include "text/number.h"

#include <inttypes.h>

#define RULE "--------------------------------------------------------------------------------\n"

enum { CELL_WIDTH = 2 };

/* A shown node, while its children come. */
struct report_branch {
    int64_t children_left;
    int64_t hidden, hidden_bytes;
};

struct heap_report {
    struct heap_sink sink;
    const struct heap_profile *profile;
    const struct ms_print_layout *options;
    struct spool body;
    struct snapshot *snapshots;
    size_t snapshot_count, snapshot_capacity;
    bool needs_heading, is_skipping;
    double total;
    struct report_branch *path;
    size_t depth, path_capacity;
    struct buffer prefix; /* of the children of path[depth - 1] */
};

/* ms_print takes everything from a # on for a comment. */
static void put_text(struct buffer *out, const struct heap_report *report, struct span text)
{
    if (!report->profile->is_printed)
        text = lex_until(&text, '#');
    put_terminal_safe(out, text);
}

static void put_heading(struct buffer *out, struct span unit)
{
    struct buffer title = {0};

    put_string(&title, "time(");
    put_escaped(&title, unit, ESCAPE_TERMINAL);
    put_char(&title, ')');
    put_format(out,
               RULE "  n %14s         total(B)   useful-heap(B) extra-heap(B)    stacks(B)\n" RULE,
               buffer_string(&title));
    buffer_free(&title);
}

static void begin(struct heap_sink *sink, const struct snapshot *snapshot)
{
    struct heap_report *report = (struct heap_report *)sink;
    struct buffer *out = &report->body.buffer;
    const int64_t sizes[] = {snapshot->total, snapshot->heap, snapshot->extra, snapshot->stacks};
    static const size_t widths[] = {16, 16, 13, 12};

    report->is_skipping = snapshot->number == UNKNOWN;
    if (report->is_skipping) {
        input_note(report->profile->in, 0, "a tree without its row cannot be printed");
        return;
    }
    if (report->needs_heading)
        put_heading(out, buffer_span(&report->profile->time_unit));
    report->needs_heading = snapshot->has_tree;
    report->total = (double)snapshot->total;
    put_integer(out, snapshot->number, 3);
    put_char(out, ' ');
    put_grouped_decimal(out, snapshot->time, 14);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        put_char(out, ' ');
        put_grouped(out, sizes[i], widths[i]);
    }
    put_char(out, '\n');
    RESERVE(report->snapshots, report->snapshot_capacity, report->snapshot_count + 1);
    report->snapshots[report->snapshot_count++] = *snapshot;
}

/* printf's "%05.2f". */
static void put_percentage(struct buffer *out, double percentage)
{
    struct decimal rounded = {0, 2};

    decimal_from_double(&rounded, percentage, 2);
    if (rounded.units < 1000)
        put_char(out, '0');
    put_decimal(out, rounded, 0);
    put_char(out, '%');
}

static void begin_tree_line(struct heap_report *report, int64_t bytes)
{
    struct buffer *out = &report->body.buffer;

    put_span(out, buffer_span(&report->prefix));
    put_string(out, report->depth ? "->" : "");
    put_percentage(out, report->total > 0 ? 100 * (double)bytes / report->total : 0);
    put_string(out, " (");
    put_grouped(out, bytes, 0);
    put_string(out, "B) ");
}

static void end_line_with_spacer(struct heap_report *report)
{
    put_char(&report->body.buffer, '\n');
    put_span(&report->body.buffer, buffer_span(&report->prefix));
    put_char(&report->body.buffer, '\n');
}

static void leave_to(struct heap_report *report, size_t depth)
{
    for (; report->depth > depth; report->depth--) {
        const struct report_branch *branch = &report->path[report->depth - 1];
        struct buffer *out = &report->body.buffer;

        if (branch->hidden) {
            begin_tree_line(report, branch->hidden_bytes);
            put_string(out, "in ");
            put_integer(out, branch->hidden, 0);
            put_string(out, "+ places, all below ms_print's threshold (");
            put_percentage(out, report->options->threshold);
            put_char(out, ')');
            end_line_with_spacer(report);
        }
        report->prefix.size -= report->depth > 1 ? CELL_WIDTH : 0;
    }
}

static bool is_significant(const struct heap_report *report, int64_t bytes)
{
    const double threshold = report->options->threshold;

    return threshold == 0 ||
           (report->total > 0 && (double)bytes * 100 / report->total >= threshold);
}

/* The K of an earlier ms_print's "in K+ places", or 0. */
static int64_t places_summed_up(struct span text)
{
    int64_t places;

    return lex_literal(&text, "in ") && lex_count(&text, &places) && lex_char(&text, '+') &&
                   places < INT32_MAX
               ? places
               : 0;
}

/* Deals with a child that gets no line of its own; returns false for any other. */
static bool fold(struct heap_report *report, struct report_branch *parent,
                 const struct heap_node *node)
{
    const int64_t places = places_summed_up(node->text);

    if (places && !parent->hidden) {
        begin_tree_line(report, node->bytes);
        put_text(&report->body.buffer, report, node->text);
        end_line_with_spacer(report);
    } else if (places || !is_significant(report, node->bytes)) {
        parent->hidden += places ? places : 1;
        parent->hidden_bytes += node->bytes;
    } else {
        return false;
    }
    return true;
}

static void take_node(struct heap_sink *sink, const struct heap_node *node)
{
    struct heap_report *report = (struct heap_report *)sink;
    struct report_branch *parent = NULL;

    if (node->depth > report->depth || report->is_skipping)
        return;
    leave_to(report, node->depth);
    if (node->depth) {
        parent = &report->path[node->depth - 1];
        parent->children_left--;
        if (fold(report, parent, node))
            return;
    }
    begin_tree_line(report, node->bytes);
    put_text(&report->body.buffer, report, node->text.size ? node->text : SPAN("???"));
    if (parent)
        put_string(&report->prefix, parent->children_left ? "| " : "  ");
    if (node->children)
        put_char(&report->body.buffer, '\n');
    else
        end_line_with_spacer(report);
    RESERVE(report->path, report->path_capacity, report->depth + 1);
    report->path[report->depth++] = (struct report_branch){.children_left = node->children};
}

static void end(struct heap_sink *sink, bool is_whole)
{
    (void)is_whole;
    leave_to((struct heap_report *)sink, 0);
}

/* Of several inputs, each report names its own. */
static void put_arguments(struct buffer *out, const struct heap_report *report)
{
    const struct command *command = report->options->command;
    const struct input *in = report->profile->in;
    bool is_named = command->operand_count == 0;

    for (size_t i = 0; i < command->argument_count; i++) {
        const struct argument *argument = &command->arguments[i];
        const bool names_input = !argument->option && strcmp(argument->value, in->name) == 0;
        const bool is_echoed =
            argument->group == report->options->echoed || (names_input && !is_named);

        for (size_t word = 0; is_echoed && word < argument->word_count; word++) {
            put_char(out, ' ');
            put_terminal_safe(out, span_of(argument->words[word]));
        }
        is_named |= names_input;
    }
    if (!is_named) {
        put_char(out, ' ');
        put_escaped(out, in->source, ESCAPE_TERMINAL);
    }
}

static void put_head(struct buffer *out, const struct heap_report *report)
{
    struct span descriptions = buffer_span(&report->profile->description);
    struct span command = buffer_span(&report->profile->command);

    put_string(out, RULE "Command:            ");
    put_text(out, report, lex_until(&command, '\n'));
    for (struct span line; lex_line(&command, &line); put_text(out, report, line))
        put_char(out, ' ');
    put_string(out, "\nMassif arguments:  ");
    for (struct span line; lex_line(&descriptions, &line); put_char(out, '\n'))
        put_text(out, report, line);
    put_string(out, "ms_print arguments:");
    put_arguments(out, report);
    put_string(out, "\n" RULE "\n\n");
}

/* ms_print lists positions. They are the numbers, unless rows were cut from a paste. */
static void put_snapshot_list(struct buffer *out, const struct heap_report *report, int64_t peak)
{
    const int64_t declared = report->profile->declared_snapshots;
    const char *separator = "";

    put_format(out, "\nNumber of snapshots: %" PRId64 "\n Detailed snapshots: [",
               declared == UNKNOWN ? (int64_t)report->snapshot_count : declared);
    for (size_t i = 0; i < report->snapshot_count; i++) {
        const int64_t place =
            report->profile->is_printed ? report->snapshots[i].number : (int64_t)i;

        if (report->snapshots[i].kind != SNAPSHOT_PLAIN) {
            put_format(out, "%s%" PRId64 "%s", separator, place, place == peak ? " (peak)" : "");
            separator = ", ";
        }
    }
    put_string(out, "]\n\n");
}

/* Returns the peak's number. ms_print takes that for a position, and flags the snapshot there. */
static int64_t unflag_peak(const struct heap_report *report)
{
    int64_t peak = UNKNOWN;

    for (size_t i = 0; i < report->snapshot_count; i++) {
        if (report->snapshots[i].kind == SNAPSHOT_PEAK) {
            peak = report->snapshots[i].number;
            if (!report->profile->is_printed)
                report->snapshots[i].kind = SNAPSHOT_DETAILED;
        }
    }
    return peak;
}

static void close_report(struct heap_sink *sink)
{
    struct heap_report *report = (struct heap_report *)sink;

    if (report->snapshot_count) {
        struct buffer *out = output(), list = {0};
        const int64_t peak = unflag_peak(report);

        put_snapshot_list(&list, report, peak);
        if (!report->profile->is_printed && peak >= 0 && peak < (int64_t)report->snapshot_count)
            report->snapshots[peak].kind = SNAPSHOT_PEAK;
        put_head(out, report);
        put_graph(out, report->snapshots, report->snapshot_count,
                  buffer_span(&report->profile->time_unit), report->options);
        put_span(out, buffer_span(&list));
        spool_copy(&report->body, out);
        buffer_free(&list);
    } else if (!report->profile->in->has_errors) {
        input_error_at(report->profile->in, 0, "a report needs at least one row of the table");
    }
    spool_discard(&report->body);
    buffer_free(&report->prefix);
    free(report->snapshots);
    free(report->path);
    free(report);
}

struct heap_sink *report_sink(const struct heap_profile *profile,
                              const struct ms_print_layout *options)
{
    struct heap_report *report = emalloc(sizeof *report);

    *report = (struct heap_report){
        {begin, take_node, end, close_report}, profile, options, .needs_heading = true};
    spool_open(&report->body);
    return &report->sink;
}
