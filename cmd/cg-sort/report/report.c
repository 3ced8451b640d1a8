/* The report's head, and the order of its sections. */
#include "cg-sort/report/columns.h"

#include "base/diag.h"
#include "io/output.h"
#include "text/lex.h"

#include <stdio.h>

enum { LABEL_WIDTH = 18, MOST_DOUBLE_DIGITS = 17 };

/* In either spelling; the exact one first. The width if there is none. */
static size_t find_event(const struct report_totals *sums, struct span name)
{
    struct buffer spelling = {0};
    size_t found = sums->width;

    for (size_t i = sums->width; i-- > 0;) {
        const struct span event = totals_text(sums, sums->events[i]);

        spelling.size = 0;
        put_column_name(&spelling, event);
        if (span_equal(event, name) ||
            (found == sums->width && span_equal(buffer_span(&spelling), name)))
            found = i;
    }
    buffer_free(&spelling);
    return found;
}

static void put_events(struct buffer *out, const struct report_totals *sums,
                       const struct event_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        put_string(out, i ? " " : "");
        put_span(out, totals_text(sums, sums->events[list->items[i]]));
    }
}

static void list_all_events(struct event_list *list, const struct report_totals *sums)
{
    for (list->count = 0; list->count < sums->width; list->count++)
        list->items[list->count] = list->count;
}

static bool choose_events(struct cg_report *page, struct event_list *list, const char *names,
                          const char *option)
{
    if (!names)
        list_all_events(list, page->sums);
    for (struct span rest = span_of(names ? names : ""); rest.size && list->count < LIMIT_EVENTS;) {
        const struct span name = lex_until(&rest, ',');

        list->items[list->count] = find_event(page->sums, name);
        if (list->items[list->count++] == page->sums->width) {
            list_all_events(list, page->sums);
            put_events(&page->scratch, page->sums, list);
            diag_error("--%s: no event '%.*s'; there are %s", option, SPAN_QUOTE(name),
                       buffer_string(&page->scratch));
            return false;
        }
    }
    return true;
}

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
    struct event_list all;

    list_all_events(&all, page->sums);
    put_title(page, "Metadata", SPAN(""));
    put_invocation(out, page->options);
    put_descriptions(out, page->sums);
    put_commands(page);
    put_string(out, "Events recorded:  ");
    put_events(out, page->sums, &all);
    put_string(out, "\nEvents shown:     ");
    put_events(out, page->sums, &page->shown);
    put_string(out, "\nEvent sort order: ");
    put_events(out, page->sums, &page->sorted);
    put_string(out, "\nThreshold:        ");
    put_shortest(out, page->options->threshold);
    put_format(out, "%%\nAnnotation:       %s\n\n", page->options->annotates ? "on" : "off");
}

static void put_summary(struct cg_report *page)
{
    struct extent extent = {0};
    struct count_widths columns;

    extent_widen(&extent, page->sums->totals, page->sums->width);
    columns_fit(&columns, page, &extent, NULL);
    put_title(page, "Summary", SPAN(""));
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

/* A terminal gets no control byte but the newlines, and the tabs of source code. */
static void show(struct span text)
{
    while (text.size && output_is_terminal()) {
        size_t size = 0;

        while (size < text.size && text.data[size] != '\n' && text.data[size] != '\t')
            size++;
        put_escaped(output(), lex_take(&text, size), ESCAPE_TERMINAL);
        put_span(output(), lex_take(&text, text.size != 0));
    }
    put_span(output(), text);
}

void report_write(const struct report_totals *sums, const struct report_options *options)
{
    struct cg_report page = {.sums = sums, .options = options};

    if (sums->run_count && !sums->has_failed &&
        choose_events(&page, &page.shown, options->show, "show") &&
        choose_events(&page, &page.sorted, options->sort, "sort")) {
        put_sections(&page);
        if (page.has_overflowed)
            diag_error(BEYOND_COUNT_LIMIT);
        else
            show(buffer_span(&page.text));
    }
    buffer_free(&page.text);
    buffer_free(&page.scratch);
}
