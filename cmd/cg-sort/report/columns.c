#include "cg-sort/report/columns.h"

#include "text/number.h"

/* What stands before and after a percentage. */
struct brackets {
    const char *before, *after;
};

static const struct brackets alone = {" (", ")"}, opening = {" (", ","}, closing = {" ", ")"};

void extent_widen(struct extent *extent, const int64_t *counts, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        if (counts[i] < extent->least[i])
            extent->least[i] = counts[i];
        if (counts[i] > extent->greatest[i])
            extent->greatest[i] = counts[i];
    }
}

/* cg_annotate multiplies exactly and rounds once, which a double can do only for smaller counts. */
static double percentage(int64_t count, int64_t total)
{
    const uint64_t exact = UINT64_C(1) << 53;

    if (count_magnitude(count) < exact / 100 && count_magnitude(total) < exact)
        return (double)(count * 100) / (double)total;
    return (double)((long double)count * 100 / (long double)total);
}

/* In page->scratch. */
static struct span share_text(struct cg_report *page, size_t event, int64_t count,
                              struct brackets brackets)
{
    const int64_t total = page->sums->totals[event];
    struct buffer *text = &page->scratch;

    text->size = 0;
    if (!page->options->shows_shares)
        return SPAN("");
    put_string(text, brackets.before);
    if (total)
        put_fixed(text, percentage(count, total), 0, 1);
    put_string(text, total ? "%" : "n/a");
    put_string(text, brackets.after);
    return buffer_span(text);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t count_width(struct cg_report *page, int64_t count)
{
    page->scratch.size = 0;
    put_grouped(&page->scratch, count, 0);
    return page->scratch.size;
}

/* Standing alone, a count of 0 has no share. */
static size_t share_width(struct cg_report *page, size_t event, const struct extent *extent,
                          const struct brackets *brackets)
{
    const int64_t ends[] = {extent->least[event], extent->greatest[event]};
    size_t width = 0;

    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (ends[i] || brackets != &alone)
            width = larger(width, share_text(page, event, ends[i], *brackets).size);
    return width;
}

void columns_fit(struct count_widths *columns, struct cg_report *page, const struct extent *counts,
                 const struct extent *running)
{
    for (size_t i = 0; i < page->shown.count; i++) {
        const size_t event = page->shown.items[i];
        const size_t name = page->sums->events.names[event].size;
        const size_t share = share_width(page, event, counts, running ? &opening : &alone);
        const size_t sum = running ? share_width(page, event, running, &closing) : 0;
        const size_t least = count_width(page, counts->least[event]);
        const size_t count = larger(least, count_width(page, counts->greatest[event]));

        columns->widths[i].count = larger(count + share + sum, name) - share - sum;
        columns->widths[i].share = share;
        columns->widths[i].running = sum;
    }
}

void put_event_names(struct cg_report *page, const struct count_widths *columns)
{
    for (size_t i = 0; i < page->shown.count; i++) {
        const struct span name = page->sums->events.names[page->shown.items[i]];

        put_span(&page->text, name);
        put_repeated(&page->text, '_',
                     columns->widths[i].count + columns->widths[i].share +
                         columns->widths[i].running - name.size);
        put_char(&page->text, ' ');
    }
}

void put_counts(struct cg_report *page, const struct count_widths *columns, const int64_t *counts,
                const int64_t *running)
{
    for (size_t i = 0; i < page->shown.count; i++) {
        const size_t event = page->shown.items[i];
        const bool has_share = counts && (running || counts[event]);

        if (counts)
            put_grouped(&page->text, counts[event], columns->widths[i].count);
        else
            put_right_aligned(&page->text, SPAN("."), columns->widths[i].count);
        put_right_aligned(&page->text,
                          has_share
                              ? share_text(page, event, counts[event], running ? opening : alone)
                              : SPAN(""),
                          columns->widths[i].share);
        put_right_aligned(&page->text,
                          running ? share_text(page, event, running[event], closing) : SPAN(""),
                          columns->widths[i].running);
        put_char(&page->text, ' ');
    }
}

void put_row(struct cg_report *page, const struct count_widths *columns, const int64_t *counts,
             struct span name)
{
    put_counts(page, columns, counts, NULL);
    put_char(&page->text, ' ');
    put_span(&page->text, name);
    put_char(&page->text, '\n');
}

void page_add(struct cg_report *page, int64_t *sums, const int64_t *counts)
{
    page->has_overflowed |= !counts_add(sums, counts, page->sums->events.count);
}
