#include "cg-sort/callgrind_report/rows.h"

#include "text/number.h"

enum { SHARE_WIDTH = sizeof " (12.34%)" - 1, PERCENT_WIDTH = sizeof "12.34" - 1 };

/* A count that was left out ranks below 0. */
static int64_t rank_of(const struct callgrind_page *page, const int64_t *costs, size_t event)
{
    return is_given(page->sums, costs, event) ? costs[event] : -1;
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct listed_row *a = first, *b = second;
    const struct callgrind_page *page = context;

    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    for (size_t i = 0; i < page->sorted.count; i++) {
        const int64_t left = rank_of(page, a->costs, page->sorted.items[i]);
        const int64_t right = rank_of(page, b->costs, page->sorted.items[i]);

        if (left != right)
            return left > right ? -1 : 1;
    }
    return span_compare(function_label(page->sums, a->function),
                        function_label(page->sums, b->function));
}

void rank_rows(struct callgrind_page *page, struct listed_rows *rows)
{
    qsort_r(rows->items, rows->count, sizeof *rows->items, compare_rows, page);
}

struct listed_rows rank_calls(struct callgrind_page *page, const struct tally *calls,
                              bool is_by_first)
{
    struct listed_rows rows = {ecalloc(tally_size(calls), sizeof *rows.items), tally_size(calls)};

    for (uint32_t i = 0; i < rows.count; i++) {
        const struct pair key = tally_pair(calls, i);

        rows.items[i] =
            (struct listed_row){is_by_first ? key.first : key.second,
                                is_by_first ? key.second : key.first, tally_counts(calls, i)};
    }
    rank_rows(page, &rows);
    return rows;
}

static size_t first_of_group(const struct listed_rows *rows, uint32_t group)
{
    size_t low = 0;

    for (size_t high = rows->count; low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (rows->items[middle].group < group)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void put_calls(struct callgrind_page *page, const struct listed_rows *calls, uint32_t group,
               const char *marker, bool shows_objects)
{
    for (size_t i = first_of_group(calls, group);
         i < calls->count && calls->items[i].group == group; i++) {
        const struct listed_row *call = &calls->items[i];

        put_costs(page, call->costs);
        put_string(&page->text, marker);
        put_span(&page->text, function_label(page->sums, call->function));
        put_string(&page->text, " (");
        put_grouped(&page->text, call->costs[page->sums->width], 0);
        put_string(&page->text, "x)");
        if (shows_objects)
            put_object(page, call->function, true);
        else
            put_char(&page->text, '\n');
    }
}

void put_object(struct callgrind_page *page, uint32_t function, bool is_call)
{
    const uint32_t object = page->sums->functions[function].object;

    if (object != NO_ID && (object != NO_NAME || (is_call && !page->sums->has_objects))) {
        put_string(&page->text, " [");
        put_span(&page->text, page->sums->names.items[object]);
        put_char(&page->text, ']');
    }
    put_char(&page->text, '\n');
}

/* Negative counts have no commas. */
static void put_count(struct buffer *out, int64_t count)
{
    (count < 0 ? put_integer : put_grouped)(out, count, 0);
}

void begin_columns(struct callgrind_page *page)
{
    for (size_t event = 0; event < page->sums->events.count; event++)
        page->widths[event] = page->sums->events.names[event].size;
}

void widen_columns(struct callgrind_page *page, const int64_t *costs)
{
    for (size_t event = 0; event < page->sums->events.count; event++) {
        page->scratch.size = 0;
        put_count(&page->scratch, costs[event]);

        const size_t width =
            page->scratch.size + (page->options->layout->shows_shares ? SHARE_WIDTH : 0);

        if (is_given(page->sums, costs, event) && width > page->widths[event])
            page->widths[event] = width;
    }
}

void put_column_heads(struct callgrind_page *page)
{
    for (size_t i = 0; i < page->shown.count; i++) {
        const size_t event = page->shown.items[i];

        put_left_aligned(&page->text, page->sums->events.names[event], page->widths[event]);
        put_char(&page->text, ' ');
    }
}

/* With two decimals where they fit, else one. */
static void put_share(struct buffer *out, int64_t count, int64_t total)
{
    const double percent = total ? (double)count * 100 / (double)total : 0;

    put_string(out, " (");

    const size_t start = out->size;

    put_fixed(out, percent, PERCENT_WIDTH, 2);
    if (out->size - start > PERCENT_WIDTH) {
        out->size = start;
        put_fixed(out, percent, PERCENT_WIDTH, 1);
    }
    put_string(out, "%)");
}

void put_costs(struct callgrind_page *page, const int64_t *costs)
{
    struct buffer *cell = &page->scratch;

    for (size_t i = 0; i < page->shown.count; i++) {
        const size_t event = page->shown.items[i];

        cell->size = 0;
        if (is_given(page->sums, costs, event))
            put_count(cell, costs[event]);
        else
            put_char(cell, '.');
        if (page->options->layout->shows_shares && costs && costs[event])
            put_share(cell, costs[event], page->totals[event]);
        else if (page->options->layout->shows_shares)
            put_repeated(cell, ' ', SHARE_WIDTH);
        put_right_aligned(&page->text, buffer_span(cell), page->widths[event]);
        put_char(&page->text, ' ');
    }
}

void put_total(struct callgrind_page *page, const int64_t *costs, const char *label)
{
    begin_columns(page);
    widen_columns(page, costs);
    put_rule(&page->text);
    put_column_heads(page);
    put_char(&page->text, '\n');
    put_rule(&page->text);
    put_costs(page, costs);
    put_format(&page->text, " %s\n\n", label);
}

/* callgrind_annotate wants -I=DIR, where getopt leaves the sign in the value. */
void put_folder(struct buffer *out, const char *path)
{
    put_string(out, path + (path[0] == '='));
    if (!span_ends(span_of(path), "/"))
        put_char(out, '/');
}
