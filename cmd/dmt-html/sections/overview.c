/* The few figures at the top of a profile that say how large it is and where to look. */
#include "dmt-html/sections/sections.h"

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
    if (!slice)
        return;
    open_card(out, title, "");
    put_value(out, cell_count((int64_t)slice->count));
    close_card(out);
}

static void put_peak_card(struct buffer *out, const struct slice *snapshots)
{
    struct cell peak = cell_empty();

    for (size_t i = 0; i < snapshots->count; i++) {
        const struct cell total = table_cell(snapshots->table, snapshots->rows[i], 0);

        peak = cell_compare(&total, &peak) > 0 ? total : peak;
    }
    open_card(out, "Peak memory", "");
    put_headline(out, peak, "bytes");
    close_card(out);
}

static void put_total_card(struct buffer *out, const struct chapter *chapter)
{
    const struct span clock = chapter_meta(chapter, "clock_used");

    open_card(out,
              span_is(clock, "cpu")    ? "CPU time, all threads"
              : span_is(clock, "wall") ? "Wall time, all threads"
                                       : "Total",
              "");
    put_headline(out, chapter->total, chapter->cost_name);
    close_card(out);
}

static void put_hottest_card(struct buffer *out, const struct chapter *chapter)
{
    const struct slice *functions = chapter->of[TABLE_FUNCTIONS];
    const int name = table_column(functions->table, "function");
    const size_t first =
        functions->count > 1 &&
        span_is(table_text(functions->table, functions->rows[0], name), OTHER_NAME);
    const uint32_t index = chapter->graph.by_row[functions->rows[first]];
    const struct ranked_function *function = &chapter->graph.functions[index];

    if (!cell_number(&function->self).units || span_is(function->name, OTHER_NAME))
        return;
    open_card(out, table_has(functions->table, "self_bytes") ? "Holds the most" : "Costliest",
              "wide");
    if (span_ends(span_of(chapter->cost_name), "_pct"))
        put_percent(out, decimal_to_double(function->self.number));
    else
        put_percent(out, percent_of(function->self, chapter->total));
    put_string(out, " <span class=\"name\">");
    put_reference(out, chapter, index, without_package(function->name));
    put_string(out, "</span>");
    close_card(out);
}

static const char *trend_of(struct cell change)
{
    const int64_t sign = cell_number(&change).units;

    return sign > 0 ? "grew" : sign ? "shrank" : "";
}

static void put_change(struct buffer *out, struct cell change, const struct stored_table *diff)
{
    put_string(out, diff->compared && cell_number(&change).units > 0 ? "+" : "");
    if (diff->compared)
        put_headline(out, change, diff->compared);
    else
        put_signed(out, change);
}

static void put_change_card(struct buffer *out, const char *title, const struct stored_table *diff,
                            struct cell sum, int64_t rows)
{
    open_card(out, title, trend_of(sum));
    put_change(out, sum, diff);
    put_string(out, " <small>in ");
    put_value(out, cell_count(rows));
    put_string(out, rows == 1 ? " row</small>" : " rows</small>");
    close_card(out);
}

/* The totals were found apart from the rows, and are shown only if the two agree. */
static void put_net_change(struct buffer *out, const struct slice *diff)
{
    const struct stored_table *table = diff->table;
    const struct cell net = slice_sum(diff, 0);
    struct cell end = table->totals[0];

    sum_add(&end, net);

    const bool has_totals = end.kind && cell_compare(&end, &table->totals[1]) == 0;

    for (size_t i = 0; i < COUNT_OF(table->totals) && has_totals; i++) {
        open_card(out, i ? "New total" : "Old total", "");
        put_headline(out, table->totals[i], table->compared);
        close_card(out);
    }
    open_card(out, has_totals ? "Net change" : "Sum of these rows", trend_of(net));
    put_change(out, net, table);
    if (has_totals && cell_number(&table->totals[0]).units) {
        put_string(out, cell_number(&net).units > 0 ? " <small>+" : " <small>");
        put_percent(out, percent_of(net, table->totals[0]));
        put_string(out, "</small>");
    }
    close_card(out);
}

static void put_change_cards(struct buffer *out, const struct slice *diff)
{
    struct cell sums[] = {cell_count(0), cell_count(0)};
    int64_t rows[] = {0, 0};

    for (size_t i = 0; i < diff->count; i++) {
        const struct cell delta = table_cell(diff->table, diff->rows[i], 0);
        const int64_t sign = cell_number(&delta).units;

        sum_add(&sums[sign < 0], delta);
        rows[sign < 0] += sign != 0;
    }
    put_net_change(out, diff);
    put_change_card(out, "Grew", diff->table, sums[0], rows[0]);
    put_change_card(out, "Shrank", diff->table, sums[1], rows[1]);
}

void put_overview(struct buffer *out, const struct chapter *chapter)
{
    struct slice *const *of = chapter->of;

    /* Inclusive costs overlap, so their changes have no sum. */
    const bool has_changes =
        of[TABLE_DIFF] && !(of[TABLE_DIFF]->table->compared &&
                            span_starts(span_of(of[TABLE_DIFF]->table->compared), "incl_"));

    if (!chapter->cost_name && !chapter->has_timeline && !has_changes)
        return;
    put_string(out, "<dl class=\"cards\">\n");
    if (has_changes)
        put_change_cards(out, of[TABLE_DIFF]);
    if (chapter->has_timeline)
        put_peak_card(out, of[TABLE_SNAPSHOTS]);
    else if (chapter->cost_name)
        put_total_card(out, chapter);
    put_count_card(out, "Snapshots", chapter->has_timeline ? of[TABLE_SNAPSHOTS] : NULL);
    put_count_card(out, chapter->is_trace ? "Methods" : "Functions", of[TABLE_FUNCTIONS]);
    put_count_card(out, "Threads", of[TABLE_THREADS]);
    put_count_card(out, "Instructions", of[TABLE_INSTRUCTIONS]);
    if (of[TABLE_FUNCTIONS] && of[TABLE_FUNCTIONS]->count)
        put_hottest_card(out, chapter);
    put_string(out, "</dl>\n");
}
