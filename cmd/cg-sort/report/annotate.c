/* The report's source listings, and its account of what they cover. */
#include "cg-sort/report/columns.h"

#include "io/files/source_file.h"
#include "text/lex.h"

#include <inttypes.h>

enum fate {
    LINE_KNOWN,
    LINE_UNKNOWN,
    NOT_IDENTICAL,
    UNREADABLE,
    BELOW_THRESHOLD,
    FILE_UNKNOWN,
    FATES
};
enum { BANNER_WIDTH = 79, BREAK_DASHES = 40 };

/* A file's original name, or one of its lines that has a cost. */
struct item {
    struct span file;
    struct span original;
    uint32_t line;
    const int64_t *counts; /* NULL for an original name */
};

struct items {
    struct item *items;
    size_t count, capacity;
};

struct annotator {
    struct cg_report *page;
    int64_t fates[FATES][LIMIT_EVENTS];
    struct source_file source, rival;

    /* The current file. */
    const struct item *originals, *lines;
    size_t original_count, line_count;
    struct timespec oldest; /* of its originals */
    struct count_widths columns;
    struct span unread;
    uint64_t lines_read;
};

static int compare_items(const void *first, const void *second)
{
    const struct item *a = first, *b = second;
    int order = a->file.data == b->file.data ? 0 : span_compare(a->file, b->file);

    if (!order)
        order = (a->counts != NULL) - (b->counts != NULL);
    if (!order)
        order = (a->line > b->line) - (a->line < b->line);
    return order ? order : span_compare(a->original, b->original);
}

static void add_item(struct items *list, struct item item)
{
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = item;
}

/* Lists what is to be annotated, by file; and charges the rest. */
static struct items gather(struct annotator *annotator, const bool *is_shown)
{
    const struct report_totals *sums = annotator->page->sums;
    const uint32_t unknown = names_find(&sums->names, SPAN(UNKNOWN_NAME));
    struct items list = {0};

    for (const struct pair *pair = sums->originals.items;
         pair < sums->originals.items + sums->originals.count; pair++)
        if (is_shown[pair->first] && pair->first != unknown)
            add_item(&list, (struct item){totals_text(sums, pair->first),
                                          totals_text(sums, pair->second), 0, NULL});
    for (uint32_t entry = 0; entry < tally_size(&sums->lines); entry++) {
        const int64_t *counts = tally_counts(&sums->lines, entry);
        struct pair key;

        tally_key(&sums->lines, entry, &key);
        if (key.first == unknown || !is_shown[key.first])
            page_add(annotator->page,
                     annotator->fates[key.first == unknown ? FILE_UNKNOWN : BELOW_THRESHOLD],
                     counts);
        else
            add_item(&list, (struct item){totals_text(sums, key.first), {0}, key.second, counts});
    }
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_items);
    return list;
}

static void put_originals(struct annotator *annotator, const char *prefix)
{
    for (size_t i = 0; i < annotator->original_count; i++) {
        put_string(&annotator->page->text, prefix);
        put_span(&annotator->page->text, annotator->originals[i].original);
        put_char(&annotator->page->text, '\n');
    }
}

static void put_banner_edge(struct buffer *out)
{
    put_repeated(out, '@', BANNER_WIDTH);
    put_char(out, '\n');
}

static void put_banner_top(struct buffer *out)
{
    put_banner_edge(out);
    for (size_t width = 2; width < BANNER_WIDTH; width += strlen("@@ WARNING "))
        put_string(out, "@@ WARNING ");
    put_string(out, "@@\n");
    put_banner_edge(out);
}

/* A last line without its LF, CR or CRLF loses its last character instead, as in cg_annotate. */
static bool lex_source_line(struct span *text, struct span *line)
{
    size_t size = 0;

    if (text->size == 0)
        return false;
    while (size < text->size && text->data[size] != '\n' && text->data[size] != '\r')
        size++;
    *line = lex_take(text, size);
    while (text->size == 0 && line->size && (line->data[--line->size] & 0xc0) == 0x80)
        continue;
    lex_char(text, '\r');
    lex_char(text, '\n');
    return true;
}

static void warn_if_newer(struct annotator *annotator)
{
    const struct report_totals *sums = annotator->page->sums;
    struct buffer *out = &annotator->page->text;

    for (const struct run *run = sums->runs; run < sums->runs + sums->run_count; run++) {
        if (!run->has_time || !is_later(annotator->oldest, run->time))
            continue;
        put_banner_top(out);
        put_format(out, "@ Original source files are all newer than data file '%s':\n",
                   run->source.data);
        put_originals(annotator, "@ - ");
        put_string(out, "@ Annotations may not be correct.\n");
        put_banner_edge(out);
        put_char(out, '\n');
    }
}

/* Leaves the text in annotator->source if the fate is LINE_KNOWN. */
static enum fate read_originals(struct annotator *annotator)
{
    const struct command *command = annotator->page->options->command;

    for (size_t i = 0; i < annotator->original_count; i++) {
        struct source_file *source = i ? &annotator->rival : &annotator->source;

        if (!source_file_read(source, annotator->originals[i].original,
                              command->settings->includes))
            return UNREADABLE;
        if (!span_equal(buffer_span(&source->text), buffer_span(&annotator->source.text)))
            return NOT_IDENTICAL;
        if (i == 0 || is_later(annotator->oldest, source->time))
            annotator->oldest = source->time;
    }
    return LINE_KNOWN;
}

static const int64_t *take_line_counts(struct annotator *annotator)
{
    const struct item *item = annotator->lines++;

    annotator->line_count--;
    page_add(annotator->page, annotator->fates[item->line ? LINE_KNOWN : LINE_UNKNOWN],
             item->counts);
    return item->counts;
}

static void put_break(struct buffer *out, uint64_t line)
{
    put_format(out, "-- line %" PRIu64 " ", line);
    put_repeated(out, '-', BREAK_DASHES);
    put_char(out, '\n');
}

/* False if the source ended first. */
static bool put_range(struct annotator *annotator, uint64_t first, uint64_t last)
{
    struct cg_report *page = annotator->page;
    struct span line;

    for (; annotator->lines_read + 1 < first; annotator->lines_read++)
        if (!lex_source_line(&annotator->unread, &line))
            return false;
    if (first != 1)
        put_break(&page->text, first);
    while (annotator->lines_read < last) {
        if (!lex_source_line(&annotator->unread, &line))
            return false;

        const bool has_cost =
            annotator->line_count && annotator->lines->line == annotator->lines_read + 1;

        put_row(page, &annotator->columns, has_cost ? take_line_counts(annotator) : NULL, line);
        annotator->lines_read++;
    }
    put_break(&page->text, last);
    return true;
}

static void put_ranges(struct annotator *annotator)
{
    const uint64_t wanted = annotator->page->options->context;
    const uint64_t context = wanted < UINT32_MAX ? wanted : UINT32_MAX;

    for (bool has_more = true; annotator->line_count && has_more;) {
        const struct item *first = annotator->lines, *last = first;

        while (last + 1 < first + annotator->line_count && last[1].line - last->line <= 2 * context)
            last++;
        has_more = put_range(annotator, first->line > context ? first->line - context : 1,
                             last->line + context);
    }
}

static void put_bogus_lines(struct annotator *annotator, struct span file)
{
    struct cg_report *page = annotator->page;

    put_char(&page->text, '\n');
    while (annotator->line_count) {
        const uint32_t line = annotator->lines->line;

        put_counts(page, &annotator->columns, take_line_counts(annotator), NULL);
        put_format(&page->text, " <bogus line %" PRIu32 ">\n", line);
    }
    put_char(&page->text, '\n');
    put_banner_top(&page->text);
    put_format(&page->text, "@@ Information recorded about lines past the end of '%s'.\n",
               file.data);
    put_banner_edge(&page->text);
}

static void put_listing(struct annotator *annotator)
{
    struct cg_report *page = annotator->page;
    struct extent extent = {0};

    for (size_t i = 0; i < annotator->line_count; i++)
        extent_widen(&extent, annotator->lines[i].counts, page->sums->width);
    columns_fit(&annotator->columns, page, &extent, NULL);
    put_event_names(page, &annotator->columns);
    put_string(&page->text, "\n\n");
    if (annotator->line_count && annotator->lines->line == 0) {
        put_row(page, &annotator->columns, take_line_counts(annotator), SPAN("<unknown (line 0)>"));
        put_char(&page->text, '\n');
    }
    if (annotator->line_count == 0)
        return;
    annotator->unread = buffer_span(&annotator->source.text);
    annotator->lines_read = 0;
    put_ranges(annotator);
    if (annotator->line_count)
        put_bogus_lines(annotator, annotator->originals->original);
    put_char(&page->text, '\n');
}

static void put_file(struct annotator *annotator, struct span file)
{
    struct cg_report *page = annotator->page;
    const enum fate fate = annotator->original_count ? read_originals(annotator) : UNREADABLE;

    put_title(page, "Annotated source file: ", file);
    if (fate == LINE_KNOWN) {
        warn_if_newer(annotator);
        put_listing(annotator);
    } else {
        put_string(
            &page->text,
            fate == UNREADABLE
                ? "Unannotated because one or more of these original files are unreadable:\n"
                : "Unannotated because two or more of these original files are not identical:\n");
        put_originals(annotator, "- ");
        for (size_t i = 0; i < annotator->line_count; i++)
            page_add(page, annotator->fates[fate], annotator->lines[i].counts);
        put_char(&page->text, '\n');
    }
}

static void put_account(struct annotator *annotator)
{
    static const char *const labels[FATES] = {
        "  annotated: files known & above threshold & readable, line numbers known",
        "  annotated: files known & above threshold & readable, line numbers unknown",
        "unannotated: files known & above threshold & two or more non-identical",
        "unannotated: files known & above threshold & unreadable ",
        "unannotated: files known & below threshold",
        "unannotated: files unknown",
    };
    struct cg_report *page = annotator->page;
    struct extent extent = {0};

    for (size_t fate = 0; fate < FATES; fate++)
        extent_widen(&extent, annotator->fates[fate], page->sums->width);
    columns_fit(&annotator->columns, page, &extent, NULL);
    put_title(page, "Annotation summary", SPAN(""));
    put_event_names(page, &annotator->columns);
    put_string(&page->text, "\n\n");
    for (size_t fate = 0; fate < FATES; fate++)
        put_row(page, &annotator->columns, annotator->fates[fate], span_of(labels[fate]));
    put_char(&page->text, '\n');
}

void put_annotations(struct cg_report *page, const bool *is_shown)
{
    struct annotator *annotator = ecalloc(1, sizeof *annotator);

    annotator->page = page;

    const struct items list = gather(annotator, is_shown);

    for (size_t first = 0, end = 0; first < list.count; first = end) {
        const struct span file = list.items[first].file;

        annotator->original_count = 0;
        for (; end < list.count && list.items[end].file.data == file.data; end++)
            annotator->original_count += !list.items[end].counts;
        annotator->originals = &list.items[first];
        annotator->lines = annotator->originals + annotator->original_count;
        annotator->line_count = end - first - annotator->original_count;
        put_file(annotator, file);
    }
    put_account(annotator);
    buffer_free(&annotator->source.text);
    buffer_free(&annotator->rival.text);
    free(list.items);
    free(annotator);
}
