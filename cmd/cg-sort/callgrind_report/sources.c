/* The report's source listings. */
#include "cg-sort/callgrind_report/rows.h"

#include "base/diag.h"
#include "io/files/source_file.h"
#include "text/lex.h"

#include <inttypes.h>

struct source_lister {
    struct callgrind_page *page;
    struct listed_rows calls; /* in groups by place */
    int64_t annotated[MOST_ROW_COUNTS];
    bool has_annotated;

    /* The current file. */
    struct span name;
    uint32_t file;
    struct buffer path, title;
    struct source_file source;
    struct line_cursor lines;
    struct span unread;
    uint64_t lines_read;
};

/* The whole name must be below a folder of -I, which then stands in the title. */
static bool find_source(struct source_lister *lister)
{
    const struct include_folder *folder =
        lister->page->options->layout->command->settings->includes;

    buffer_set(&lister->title, lister->name);
    if (source_file_read(&lister->source, lister->name, NULL))
        return true;
    for (; folder; folder = folder->next) {
        lister->path.size = 0;
        put_folder(&lister->path, folder->path);
        buffer_set(&lister->title, buffer_span(&lister->path));
        put_span(&lister->path, lister->name);
        put_format(&lister->title, " + %s", lister->name.data);
        if (source_file_read(&lister->source, buffer_span(&lister->path), NULL))
            return true;
    }
    return false;
}

static void warn_if_newer(struct source_lister *lister)
{
    const struct callgrind_sums *sums = lister->page->sums;
    struct buffer *out = &lister->page->text;

    if (!sums->has_time || lister->source.time.tv_sec <= sums->time.tv_sec)
        return;
    put_banner_top(out);
    put_format(out, "@ Source file '%s' is more recent than input file '%s'.\n", lister->name.data,
               sums->source.data);
    put_banner_doubt(out);
}

/* With its newline, if it has one. */
static bool take_source_line(struct source_lister *lister, struct span *line)
{
    const char *end = span_find_byte(lister->unread, '\n');

    *line = lex_take(&lister->unread,
                     end ? (size_t)(end + 1 - lister->unread.data) : lister->unread.size);
    lister->lines_read++;
    return line->size != 0;
}

static void put_line(struct source_lister *lister, struct span text)
{
    struct callgrind_page *page = lister->page;
    struct line_cursor *lines = &lister->lines;
    const bool has_cost = lines->has_line && lines->line == lister->lines_read;

    put_costs(page, has_cost ? lines->counts : NULL);
    put_char(&page->text, ' ');
    put_span(&page->text, text);
    put_calls(page, &lister->calls,
              pairs_find(&page->sums->places, lister->file, (uint32_t)lister->lines_read), " => ",
              false);
    if (has_cost) {
        callgrind_sums_add(page->sums, lister->annotated, lines->counts);
        line_cursor_advance(lines);
    }
}

/* False if the source ended first. */
static bool put_range(struct source_lister *lister, struct line_range range)
{
    struct span line;

    if (range.first != 1)
        put_break(&lister->page->text, range.first);
    while (lister->lines_read < range.last) {
        if (!take_source_line(lister, &line))
            return false;
        if (lister->lines_read >= range.first)
            put_line(lister, line);
    }
    put_break(&lister->page->text, range.last);
    return true;
}

static void put_bogus_lines(struct source_lister *lister)
{
    struct buffer *out = &lister->page->text;

    for (; lister->lines.has_line; line_cursor_advance(&lister->lines)) {
        put_costs(lister->page, lister->lines.counts);
        put_format(out, " <bogus line %" PRIu32 ">\n", lister->lines.line);
    }
    put_banner_past_end(out, lister->name);
}

static void put_listing(struct source_lister *lister)
{
    struct callgrind_page *page = lister->page;
    struct line_cursor *lines = &lister->lines;

    line_cursor_open(lines, &page->sums->lines, lister->file);

    const struct line_cursor first = *lines;

    for (begin_columns(page); lines->has_line; line_cursor_advance(lines))
        widen_columns(page, lines->counts);
    put_column_heads(page);
    put_string(&page->text, "\n\n");
    *lines = first;
    if (first.has_line && first.line == 0)
        line_cursor_advance(lines);
    lister->unread = buffer_span(&lister->source.text);
    lister->lines_read = 0;
    while (lines->has_line &&
           put_range(lister, range_around(lines, page->options->layout->context)))
        continue;
    if (lines->has_line)
        put_bogus_lines(lister);
    put_char(&page->text, '\n');
    if (first.has_line && first.line == 0) {
        put_costs(page, first.counts);
        put_format(&page->text, " <counts for unidentified lines in %s>\n\n", lister->name.data);
    }
    lister->has_annotated = true;
}

/* False if it cannot be read. */
static bool put_source(struct source_lister *lister, struct span name, const char *title)
{
    const struct callgrind_sums *sums = lister->page->sums;

    lister->name = name;
    lister->file = names_find(&sums->names, name);
    if (!find_source(lister))
        return false;
    put_title(&lister->page->text, title, buffer_span(&lister->title));
    if (has_listing(sums, lister->file)) {
        warn_if_newer(lister);
        put_listing(lister);
    } else {
        put_format(&lister->page->text, "  No information has been collected for %s\n\n",
                   name.data);
    }
    return true;
}

static int compare_names(const void *first, const void *second)
{
    return span_compare(*(const struct span *)first, *(const struct span *)second);
}

/* Those of the listed functions, but for the ones that were named. */
static void put_chosen_sources(struct source_lister *lister, const struct names *named)
{
    const struct names *files = &lister->page->files;
    struct buffer *out = &lister->page->text;
    struct span *missing = ecalloc(files->count, sizeof *missing);
    size_t count = 0;

    for (const struct span *file = files->items; file < files->items + files->count; file++)
        if (!span_is(*file, UNKNOWN_NAME) && names_find(named, *file) == NO_ID &&
            !put_source(lister, *file, "Auto-annotated source: "))
            missing[count++] = *file;
    qsort(missing, count, sizeof *missing, compare_names);
    if (count) {
        put_rule(out);
        put_string(out, "The following files chosen for auto-annotation could not be found:\n");
        put_rule(out);
    }
    for (size_t i = 0; i < count; i++)
        put_format(out, "  %s\n%s", missing[i].data, i + 1 == count ? "\n" : "");
    free(missing);
}

bool put_sources(struct callgrind_page *page)
{
    struct source_lister lister = {page, .calls = rank_calls(page, &page->sums->line_calls, true)};
    bool are_read = true;

    for (size_t i = 0; i < page->named.count && are_read; i++)
        if (!(are_read = put_source(&lister, page->named.items[i], "User-annotated source: ")))
            diag_error("cannot read the source %s; -I names a folder to look in",
                       page->named.items[i].data);
    if (page->options->layout->annotates)
        put_chosen_sources(&lister, &page->named);
    for (size_t event = 0; event < page->sums->events.count; event++)
        if (page->totals[event] < lister.annotated[event])
            page->totals[event] = lister.annotated[event];
    if (lister.has_annotated)
        put_total(page, lister.annotated, "events annotated");
    free(lister.calls.items);
    buffer_free(&lister.path);
    buffer_free(&lister.title);
    buffer_free(&lister.source.text);
    return are_read;
}
