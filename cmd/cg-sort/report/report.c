/* The report's head, and the order of its sections. */
#include "cg-sort/report/columns.h"

#include "base/diag.h"

#include <stdio.h>

enum { MOST_DOUBLE_DIGITS = 17 };

static bool is_echoed(const struct report_options *options, const struct argument *argument)
{
    for (const struct option_group *const *group = options->echoed; group && *group; group++)
        if (argument->group == *group)
            return true;
    return !argument->option || !options->echoed;
}

static void put_invocation(struct buffer *out, const struct report_options *options)
{
    const struct command *command = options->command;

    put_left_aligned(out, SPAN("Invocation:"), LABEL_WIDTH);
    put_string(out, command->invoked_as);
    for (size_t i = 0; i < command->argument_count; i++)
        for (size_t word = 0; word < command->arguments[i].word_count; word++)
            if (is_echoed(options, &command->arguments[i]))
                put_format(out, " %s", command->arguments[i].words[word]);
    put_char(out, '\n');
}

static void put_descriptions(struct buffer *out, const struct report_totals *sums)
{
    bool are_same = true;

    for (size_t i = 1; i < sums->run_count; i++)
        are_same = are_same && span_equal(sums->runs[i].descriptions, sums->runs[0].descriptions);
    for (size_t i = 0; i < (are_same ? 1 : sums->run_count); i++) {
        if (!are_same)
            put_format(out, "Description %zu:\n", i + 1);
        put_span(out, sums->runs[i].descriptions);
    }
}

static void put_commands(struct cg_report *page)
{
    const struct run *runs = page->sums->runs;

    for (size_t i = 0; i < page->sums->run_count; i++) {
        page->scratch.size = 0;
        if (page->sums->run_count == 1)
            put_string(&page->scratch, "Command:");
        else
            put_format(&page->scratch, "Command %zu:", i + 1);
        put_left_aligned(&page->text, buffer_span(&page->scratch), LABEL_WIDTH);
        if (i && span_equal(runs[i].command, runs[i - 1].command))
            put_format(&page->text, "(same as Command %zu)", i);
        else
            put_span(&page->text, runs[i].command);
        put_char(&page->text, '\n');
    }
}

/* As Python writes it: the fewest digits that read back the same, and 1.0 rather than 1. */
static void put_shortest(struct buffer *out, double value)
{
    char text[32];

    for (int digits = 2; digits <= MOST_DOUBLE_DIGITS; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    put_format(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void put_metadata(struct cg_report *page)
{
    struct buffer *out = &page->text;

    put_title(&page->text, "Metadata", SPAN(""));
    put_invocation(out, page->options);
    put_descriptions(out, page->sums);
    put_commands(page);
    put_event_lists(out, &page->sums->events, &page->shown, &page->sorted);
    put_string(out, "Threshold:        ");
    put_shortest(out, page->options->threshold);
    put_format(out, "%%\nAnnotation:       %s\n\n", page->options->annotates ? "on" : "off");
}

static void put_summary(struct cg_report *page)
{
    struct extent extent = {0};
    struct count_widths columns;

    extent_widen(&extent, page->sums->totals, page->sums->events.count);
    columns_fit(&columns, page, &extent, NULL);
    put_title(&page->text, "Summary", SPAN(""));
    put_event_names(page, &columns);
    put_string(&page->text, "\n\n");
    put_row(page, &columns, page->sums->totals, SPAN("PROGRAM TOTALS"));
    put_char(&page->text, '\n');
}

static void put_sections(struct cg_report *page)
{
    bool *files = ecalloc(page->sums->names.count, sizeof *files);
    bool *functions = ecalloc(page->sums->names.count, sizeof *functions);

    put_metadata(page);
    put_summary(page);
    put_pair_table(page, true, files);
    put_pair_table(page, false, functions);
    if (page->options->annotates)
        put_annotations(page, files);
    free(files);
    free(functions);
}

void report_write(const struct report_totals *sums, const struct report_options *options)
{
    struct cg_report page = {.sums = sums, .options = options};

    if (sums->run_count && !sums->has_failed &&
        events_choose(&page.shown, &sums->events, options->show, "show") &&
        events_choose(&page.sorted, &sums->events, options->sort, "sort")) {
        put_sections(&page);
        if (page.has_overflowed)
            diag_error(BEYOND_COUNT_LIMIT);
        else
            page_show(buffer_span(&page.text));
    }
    buffer_free(&page.text);
    buffer_free(&page.scratch);
}
