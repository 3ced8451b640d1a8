/* The few figures at the top that say how large a profile is and where to look. */
#include "dmt-html/sections/sections.h"

#include "text/shorten.h"

static void open_card(struct buffer *out, const char *title, const char *class_name)
{
    put_format(out, "<div class=\"card%s%s\"><dt>%s<dd>", *class_name ? " " : "", class_name,
               title);
}

static void close_card(struct buffer *out)
{
    put_string(out, "</div>\n");
}

static void put_count_card(struct buffer *out, const char *title, const struct slice *slice)
{
    if (!slice || !slice->sheet)
        return;
    open_card(out, title, "");
    put_value(out, cell_count((int64_t)slice->count));
    close_card(out);
}

static void put_hottest_card(struct page_writer *page)
{
    const struct page_scope *scope = page->scope;
    const struct slice *rows = &scope->function_rows;
    const int column = slice_column(rows, "function");
    size_t place = 0;

    while (place < rows->count && (scope->index.of_row[place] == NO_ID ||
                                   span_is(cell_text_at(rows->rows[place], column), OTHER_NAME)))
        place++;
    if (place == rows->count || number_at(rows->rows[place], 0) <= 0 || !scope->total.kind)
        return;

    struct function_name name =
        profile_function_name(scope->index.profile, scope->index.of_row[place]);

    name.name = without_package(name.name);
    open_card(page->out, page->chapter->division == BY_SNAPSHOT ? "Holds the most" : "Costliest",
              "wide");
    put_percent(page->out, percent_of(*rows->rows[place], scope->total));
    put_string(page->out, " <span class=\"name\">");
    put_reference(page, scope->index.of_row[place], name);
    put_string(page->out, "</span>");
    close_card(page->out);
}

static void put_moment(struct buffer *out, const struct slice *snapshots, const struct cell *row)
{
    put_string(out, "snapshot ");
    put_cell(out, &row[slice_column(snapshots, "snapshot")], ESCAPE_MARKUP);
    put_string(out, ", after ");
    put_value(out, row[slice_column(snapshots, "time")]);
    put_char(out, ' ');
    put_text(out, time_unit_of(snapshots, row));
}

static void put_snapshot_note(const struct page_writer *page)
{
    const struct chapter *chapter = page->chapter;
    const struct slice *snapshots = chapter->of[TABLE_SNAPSHOTS];
    const struct cell *own = chapter_snapshot(chapter, page->scope),
                      *peak = chapter_snapshot(chapter, NULL);

    if (!own || !chapter->has_timeline)
        return;

    const bool is_smaller = cell_compare(own, peak) < 0;

    put_format(page->out, "<p class=\"%s\">These are the holders at ",
               is_smaller && page->scope == chapter->first ? "alert" : "note");
    put_moment(page->out, snapshots, own);
    if (is_smaller) {
        put_string(page->out, ". The peak was ");
        put_headline(page->out, *peak, "bytes");
        put_string(page->out, " at ");
        put_moment(page->out, snapshots, peak);
    }
    put_string(page->out, !is_smaller ? ", which is the peak.</p>\n"
                          : page->scope == chapter->first
                              ? ", and who held it was not recorded.</p>\n"
                              : ".</p>\n");
}

static void put_thread_note(const struct page_writer *page)
{
    if (!has_lower_bounds(page))
        return;
    put_string(page->out, "<p class=\"alert\">The profile has too many stacks for one page, and ");
    put_percent(page->out, percent_of(index_cost(&page->scope->index, page->scope->folded),
                                      page->scope->total));
    put_string(page->out, " of this thread is in small ones that were folded into " OTHER_NAME
                          ". So a function's cost in these tables is a lower bound. "
                          "<code>dmt-html --thread</code> makes a page that is exact.</p>\n");
}

void put_scope_overview(struct page_writer *page)
{
    const struct chapter *chapter = page->chapter;
    const struct page_scope *scope = page->scope;
    const struct span clock = chapter_meta(chapter, "clock_used");

    if (!scope->index.count || chapter->of[TABLE_DIFF])
        return;
    put_snapshot_note(page);
    put_thread_note(page);
    put_string(page->out, "<dl class=\"cards\">\n");
    if (scope->total.kind && !span_ends(span_of(scope->cost), "_pct")) {
        open_card(page->out,
                  span_is(clock, "cpu")    ? "CPU time"
                  : span_is(clock, "wall") ? "Wall time"
                                           : "Total",
                  "");
        put_headline(page->out, scope->total, scope->cost);
        close_card(page->out);
    }
    put_count_card(page->out, chapter->is_trace ? "Methods" : "Functions", &scope->function_rows);
    put_count_card(page->out, "Threads", scope->id ? NULL : chapter->of[TABLE_THREADS]);
    put_count_card(page->out, "Instructions", chapter->of[TABLE_INSTRUCTIONS]);
    if (!has_lower_bounds(page))
        put_hottest_card(page);
    put_string(page->out, "</dl>\n");
}

static const char *trend_of(struct cell change)
{
    const int64_t sign = cell_number(&change).units;

    return sign > 0 ? "grew" : sign ? "shrank" : "";
}

static void put_cost(struct buffer *out, struct cell cost, const struct sheet *diff)
{
    if (diff->compared)
        put_headline(out, cost, diff->compared);
    else
        put_value(out, cost);
}

static void put_delta(struct buffer *out, struct cell change, const struct sheet *diff)
{
    put_string(out, cell_number(&change).units > 0 ? "+" : "");
    put_cost(out, change, diff);
}

static void put_change_card(struct buffer *out, const char *title, const struct sheet *diff,
                            struct cell sum, int64_t rows)
{
    open_card(out, title, trend_of(sum));
    put_delta(out, sum, diff);
    put_string(out, " <small>in ");
    put_value(out, cell_count(rows));
    put_string(out, rows == 1 ? " row</small>" : " rows</small>");
    close_card(out);
}

static void put_net_change(struct buffer *out, const struct sheet *sheet, struct cell net,
                           const struct cell *totals)
{
    struct cell end = totals[0];

    sum_add(&end, net);

    /* The totals were found apart from the rows, and are shown only if the two agree. */
    const bool has_totals = end.kind && cell_compare(&end, &totals[1]) == 0;

    for (size_t i = 0; i < COUNT_OF(sheet->totals) && has_totals; i++) {
        open_card(out, i ? "New total" : "Old total", "");
        put_cost(out, totals[i], sheet);
        close_card(out);
    }
    open_card(out, has_totals ? "Net change" : "Sum of these rows", trend_of(net));
    put_delta(out, net, sheet);
    if (has_totals && cell_number(&totals[0]).units) {
        put_string(out, cell_number(&net).units > 0 ? " <small>+" : " <small>");
        put_percent(out, percent_of(net, totals[0]));
        put_string(out, "</small>");
    }
    close_card(out);
}

static void put_change_cards(struct buffer *out, const struct slice *diff)
{
    struct cell sums[] = {cell_count(0), cell_count(0)};
    int64_t rows[] = {0, 0};
    const struct cell *all = slice_total_row(diff);

    /* The medians of several runs do not add, and have a row for their total instead. */
    if (all) {
        put_net_change(
            out, diff->sheet, *all,
            (const struct cell[]){all[slice_column(diff, "old")], all[slice_column(diff, "new")]});
        return;
    }

    for (size_t i = 0; i < diff->count; i++) {
        const int64_t sign = cell_number(diff->rows[i]).units;

        sum_add(&sums[sign < 0], *diff->rows[i]);
        rows[sign < 0] += sign != 0;
    }
    put_net_change(out, diff->sheet, slice_sum(diff, 0), diff->sheet->totals);
    put_change_card(out, "Grew", diff->sheet, sums[0], rows[0]);
    put_change_card(out, "Shrank", diff->sheet, sums[1], rows[1]);
}

void put_chapter_overview(struct page_writer *page)
{
    const struct chapter *chapter = page->chapter;
    const struct slice *diff = chapter->of[TABLE_DIFF];
    /* Inclusive costs overlap, so their changes have no sum. */
    const bool has_changes =
        diff && !(diff->sheet->compared && span_starts(span_of(diff->sheet->compared), "incl_"));

    if (!chapter->has_timeline && !has_changes)
        return;
    put_string(page->out, "<dl class=\"cards\">\n");
    if (has_changes)
        put_change_cards(page->out, diff);
    if (chapter->has_timeline) {
        const struct cell *peak = chapter_snapshot(chapter, NULL);

        open_card(page->out, "Peak memory", "");
        put_headline(page->out, *peak, "bytes");
        put_string(page->out, " <small>at ");
        put_moment(page->out, chapter->of[TABLE_SNAPSHOTS], peak);
        put_string(page->out, "</small>");
        close_card(page->out);
        put_count_card(page->out, "Snapshots", chapter->of[TABLE_SNAPSHOTS]);
    }
    put_string(page->out, "</dl>\n");
}
