/* The report's source listings, and its account of what they cover. */
#include "cg-sort/report/columns.h"

#include "io/files/source_file.h"
#include "text/lex.h"

#include <inttypes.h>

/* The rows of the closing summary. */
enum fate {
    LINE_KNOWN,
    LINE_UNKNOWN,
    NOT_IDENTICAL,
    UNREADABLE,
    BELOW_THRESHOLD,
    FILE_UNKNOWN,
    FATES
};

/* A file to annotate, with one of its original names if it has any. */
struct item {
    uint32_t id;
    struct span file, original;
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
    const struct item *originals;
    size_t original_count;
    struct line_cursor lines;
    struct timespec oldest; /* of its originals */
    struct count_widths columns;
    struct span unread;
    uint64_t lines_read;
};

static int compare_items(const void *first, const void *second)
{
    const struct item *a = first, *b = second;
    const int order = span_compare(a->file, b->file);

    return order ? order : span_compare(a->original, b->original);
}

static void add_item(struct items *list, struct item item)
{
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = item;
}

static void charge_file(struct annotator *annotator, uint32_t file, enum fate fate)
{
    const struct tally *files = &annotator->page->sums->files;
    const uint32_t entry = names_find(&files->keys, KEY(file));

    if (entry != NO_ID)
        page_add(annotator->page, annotator->fates[fate], tally_counts(files, entry));
}

/* Lists what is to be annotated, by file; and charges the rest. */
static struct items gather(struct annotator *annotator, const bool *is_shown)
{
    const struct report_totals *sums = annotator->page->sums;
    const uint32_t unknown = names_find(&sums->names, SPAN(UNKNOWN_NAME));
    bool *is_listed = ecalloc(sums->names.count, sizeof *is_listed);
    struct items list = {0};

    for (const struct pair *pair = sums->originals.items;
         pair < sums->originals.items + sums->originals.count; pair++) {
        is_listed[pair->first] = is_shown[pair->first] && pair->first != unknown;
        if (is_listed[pair->first])
            add_item(&list, (struct item){pair->first, totals_text(sums, pair->first),
                                          totals_text(sums, pair->second)});
    }
    for (uint32_t file = 0; file < sums->lines.count; file++)
        if (file == unknown || !is_shown[file])
            charge_file(annotator, file, file == unknown ? FILE_UNKNOWN : BELOW_THRESHOLD);
        else if (!is_listed[file] && sums->lines.items[file].bytes.size)
            add_item(&list, (struct item){file, .file = totals_text(sums, file)});
    free(is_listed);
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
        put_banner_doubt(out);
    }
}

/* Leaves the text in annotator->source if the fate is LINE_KNOWN. */
static enum fate read_originals(struct annotator *annotator)
{
    const struct include_folder *folders = annotator->page->options->command->settings->includes;

    for (size_t i = 0; i < annotator->original_count; i++) {
        struct source_file *source = i ? &annotator->rival : &annotator->source;

        if (!source_file_read(source, annotator->originals[i].original, folders))
            return UNREADABLE;
        if (!span_equal(buffer_span(&source->text), buffer_span(&annotator->source.text)))
            return NOT_IDENTICAL;
        if (i == 0 || is_later(annotator->oldest, source->time))
            annotator->oldest = source->time;
    }
    return LINE_KNOWN;
}

/* Writes the row of the next line that has a cost, and charges it. */
static void put_cost(struct annotator *annotator, struct span text)
{
    struct line_cursor *lines = &annotator->lines;

    page_add(annotator->page, annotator->fates[lines->line ? LINE_KNOWN : LINE_UNKNOWN],
             lines->counts);
    put_row(annotator->page, &annotator->columns, lines->counts, text);
    line_cursor_advance(lines);
}

/* False if the source ended first. */
static bool put_range(struct annotator *annotator, struct line_range range)
{
    struct cg_report *page = annotator->page;
    struct span line;

    for (; annotator->lines_read + 1 < range.first; annotator->lines_read++)
        if (!lex_source_line(&annotator->unread, &line))
            return false;
    if (range.first != 1)
        put_break(&page->text, range.first);
    while (annotator->lines_read++ < range.last) {
        if (!lex_source_line(&annotator->unread, &line))
            return false;
        if (annotator->lines.has_line && annotator->lines.line == annotator->lines_read)
            put_cost(annotator, line);
        else
            put_row(page, &annotator->columns, NULL, line);
    }
    annotator->lines_read = range.last;
    put_break(&page->text, range.last);
    return true;
}

static void put_bogus_lines(struct annotator *annotator, struct span file)
{
    struct cg_report *page = annotator->page;
    struct buffer label = {0};

    put_char(&page->text, '\n');
    while (annotator->lines.has_line) {
        label.size = 0;
        put_format(&label, "<bogus line %" PRIu32 ">", annotator->lines.line);
        put_cost(annotator, buffer_span(&label));
    }
    buffer_free(&label);
    put_banner_past_end(&page->text, file);
}

static void put_listing(struct annotator *annotator, uint32_t file)
{
    struct cg_report *page = annotator->page;
    struct line_cursor *lines = &annotator->lines;
    struct extent extent = {0};

    for (line_cursor_open(lines, &page->sums->lines, file); lines->has_line;
         line_cursor_advance(lines))
        extent_widen(&extent, lines->counts, lines->width);
    line_cursor_open(lines, &page->sums->lines, file);
    columns_fit(&annotator->columns, page, &extent, NULL);
    put_event_names(page, &annotator->columns);
    put_string(&page->text, "\n\n");
    if (lines->has_line && lines->line == 0) {
        put_cost(annotator, SPAN("<unknown (line 0)>"));
        put_char(&page->text, '\n');
    }
    if (!lines->has_line)
        return;
    annotator->unread = buffer_span(&annotator->source.text);
    annotator->lines_read = 0;
    while (lines->has_line && put_range(annotator, range_around(lines, page->options->context)))
        continue;
    if (lines->has_line)
        put_bogus_lines(annotator, annotator->originals->original);
    put_char(&page->text, '\n');
}

static void put_file(struct annotator *annotator, const struct item *item)
{
    struct cg_report *page = annotator->page;
    const enum fate fate = annotator->original_count ? read_originals(annotator) : UNREADABLE;

    put_title(&page->text, "Annotated source file: ", item->file);
    if (fate == LINE_KNOWN) {
        warn_if_newer(annotator);
        put_listing(annotator, item->id);
    } else {
        put_string(
            &page->text,
            fate == UNREADABLE
                ? "Unannotated because one or more of these original files are unreadable:\n"
                : "Unannotated because two or more of these original files are not identical:\n");
        put_originals(annotator, "- ");
        charge_file(annotator, item->id, fate);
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
        extent_widen(&extent, annotator->fates[fate], page->sums->events.count);
    columns_fit(&annotator->columns, page, &extent, NULL);
    put_title(&page->text, "Annotation summary", SPAN(""));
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
        annotator->originals = &list.items[first];
        annotator->original_count = 0;
        for (; end < list.count && list.items[end].id == list.items[first].id; end++)
            annotator->original_count += list.items[end].original.data != NULL;
        put_file(annotator, &list.items[first]);
    }
    put_account(annotator);
    buffer_free(&annotator->source.text);
    buffer_free(&annotator->rival.text);
    free(list.items);
    free(annotator);
}
