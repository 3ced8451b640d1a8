/* Memory over time. A column at each detailed snapshot shows who held it, and links to the rest. */
#include "dmt-html/sections/plot.h"
#include "dmt-html/sections/sections.h"

#include "collections/sort.h"

#include <math.h>

enum { TOP_HOLDERS = 7, FEW_COLUMNS = 20, MOST_POINTS = 4000 };

struct heap_point {
    const struct cell *row;
    double time;
    const struct page_scope *scope; /* NULL unless it can be chosen */
    bool has_column;
};

struct heap_chart {
    struct page_writer *page;
    struct plot plot;
    struct heap_point *points; /* in order of time */
    size_t count;
    struct span holders[TOP_HOLDERS];
    struct cell largest[TOP_HOLDERS];
    size_t holder_count;
    double column_width; /* percent */
};

/* A sort may have left the rows in any order. */
static void gather_points(struct heap_chart *chart, const struct slice *slice)
{
    const int time = slice_column(slice, "time"), number = slice_column(slice, "snapshot");
    struct sort_key *order = ecalloc(slice->count, sizeof *order);

    for (uint32_t i = 0; i < slice->count; i++)
        order[i] = (struct sort_key){key_of_double(fmax(number_at(slice->rows[i], time), 0)),
                                     key_of_double(fmax(number_at(slice->rows[i], number), 0)), i};
    sort_keys(order, slice->count);
    chart->points = ecalloc(slice->count, sizeof *chart->points);
    for (; chart->count < slice->count; chart->count++) {
        const struct cell *row = slice->rows[order[chart->count].item];

        chart->points[chart->count] =
            (struct heap_point){row, fmax(number_at(row, time), 0),
                                .scope = chapter_find_scope(chart->page->chapter, row[number])};
    }
    free(order);
}

static size_t find_holder(const struct heap_chart *chart, struct span name)
{
    size_t i = 0;

    while (i < chart->holder_count && !span_equal(chart->holders[i], name))
        i++;
    return i;
}

/* What each of the top holders has in a scope. */
static void sum_holders(const struct heap_chart *chart, const struct page_scope *scope,
                        struct cell *held)
{
    const struct slice *rows = &scope->function_rows;
    const int function = rows->count ? slice_column(rows, "function") : NO_COLUMN;

    for (size_t i = 0; i < TOP_HOLDERS; i++)
        held[i] = cell_count(0);
    for (size_t i = 0; i < rows->count && number_at(rows->rows[i], 0) > 0; i++) {
        const size_t holder = find_holder(chart, cell_text_at(rows->rows[i], function));

        if (holder < chart->holder_count)
            sum_add(&held[holder], *rows->rows[i]);
    }
}

/* The top holders are those that held the most at any one time. */
static void gather_holders(struct heap_chart *chart)
{
    const struct chapter *chapter = chart->page->chapter;
    struct slice all = {.sheet = chapter->first->function_rows.sheet};

    for (size_t i = 0; i < chapter->chosen_count; i++) {
        const struct slice *rows = &chapter->chosen[i]->function_rows;

        for (size_t j = 0; j < rows->count && j < 2 * TOP_HOLDERS &&
                           header_equal(&rows->sheet->header, &all.sheet->header);
             j++)
            slice_add(&all, rows->rows[j]);
    }
    slice_sort(&all, 0);
    for (size_t i = 0; i < all.count && chart->holder_count < TOP_HOLDERS; i++) {
        const struct span name = cell_text_at(all.rows[i], slice_column(&all, "function"));

        if (!is_invented(name) && number_at(all.rows[i], 0) > 0 &&
            find_holder(chart, name) == chart->holder_count)
            chart->holders[chart->holder_count++] = name;
    }
    free(all.rows);
}

/* Where columns would overlap, the tallest is drawn. */
static void choose_snapshot_columns(struct heap_chart *chart)
{
    struct sort_key *order = ecalloc(chart->count, sizeof *order);
    size_t count = 0;

    for (uint32_t i = 0; i < chart->count; i++)
        if (chart->points[i].scope)
            order[count++] = (struct sort_key){
                ~key_of_double(fmax(number_at(chart->points[i].row, 0), 0)), .item = i};
    sort_keys(order, count);
    chart->column_width = count <= FEW_COLUMNS ? 1.7 : 0.7;
    for (size_t i = 0; i < count; i++) {
        struct heap_point *point = &chart->points[order[i].item];

        point->has_column = true;
        for (size_t j = 0; j < i; j++)
            point->has_column &=
                !chart->points[order[j].item].has_column ||
                plot_x(&chart->plot, fabs(chart->points[order[j].item].time - point->time)) >
                    chart->column_width;
    }
    free(order);
}

/* A part of a column, from `base` bytes up, that tells its name and size when pointed at. */
static void put_block(const struct heap_chart *chart, const struct heap_point *point, size_t holder,
                      double base, struct cell bytes)
{
    struct buffer *out = chart->page->out;
    const double top = plot_y(&chart->plot, base + number_at(&bytes, 0));

    put_format(out,
               "<rect class=\"series%zu\" x=\"%.2f%%\" y=\"%.2f%%\" width=\"%.1f%%\" "
               "height=\"%.2f%%\"><title>",
               holder, plot_x(&chart->plot, point->time) - chart->column_width / 2, top,
               chart->column_width, plot_y(&chart->plot, base) - top);
    put_brief_name(chart->page, holder < TOP_HOLDERS ? chart->holders[holder] : SPAN("all memory"));
    put_string(out, ": ");
    put_value(out, bytes);
    put_string(out, " bytes at snapshot ");
    put_text(out, point->scope->label);
    put_string(out, "</title></rect>\n");
}

static void put_column(struct heap_chart *chart, const struct heap_point *point)
{
    struct cell held[TOP_HOLDERS];
    double base = 0;

    sum_holders(chart, point->scope, held);
    if (point->has_column)
        put_block(chart, point, TOP_HOLDERS, 0, *point->row);
    for (size_t i = 0; i < chart->holder_count; i++) {
        if (point->has_column && number_at(&held[i], 0) > 0)
            put_block(chart, point, i, base, held[i]);
        if (cell_compare(&held[i], &chart->largest[i]) > 0)
            chart->largest[i] = held[i];
        base += number_at(&held[i], 0);
    }
}

/* A click anywhere chooses the nearest snapshot that has a tree. */
static void put_snapshots(struct heap_chart *chart)
{
    struct buffer *out = chart->page->out;
    const struct heap_point *const end = chart->points + chart->count;
    double left = 0;

    for (const struct heap_point *point = chart->points, *next; point < end; point = next) {
        for (next = point + 1; next < end && !next->scope;)
            next++;
        if (!point->scope)
            continue;

        const double right =
            next == end ? 100 : plot_x(&chart->plot, (point->time + next->time) / 2);

        open_scope_link(chart->page, "heap", point->scope);
        put_format(
            out,
            "<rect class=\"reach\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"><title>Snapshot ",
            left, right - left);
        put_text(out, point->scope->label);
        put_format(
            out,
            "</title></rect><rect class=\"cursor\" x=\"%.2f%%\" width=\"1\" height=\"100%%\"/>\n",
            plot_x(&chart->plot, point->time));
        put_column(chart, point);
        put_string(out, "</a>");
        left = right;
    }
}

/* Of points that would be drawn on top of each other, the highest stands for all. */
static void put_total(const struct heap_chart *chart)
{
    const size_t stride = chart->count / MOST_POINTS + 1;

    plot_open_line(&chart->plot, "total");
    plot_line_to(&chart->plot, chart->points[0].time, 0, true);
    for (size_t first = 0; first < chart->count; first += stride) {
        const struct heap_point *highest = &chart->points[first];

        for (size_t i = first; i < first + stride && i < chart->count; i++)
            highest =
                cell_compare(chart->points[i].row, highest->row) > 0 ? &chart->points[i] : highest;
        plot_line_to(&chart->plot, highest->time, number_at(highest->row, 0), false);
    }
    put_string(chart->plot.out, "V100");
    plot_close_line(&chart->plot);
}

static void put_legend(const struct heap_chart *chart)
{
    struct page_writer *page = chart->page;

    put_string(page->out, "<ul class=\"legend\">\n");
    for (size_t i = 0; i < chart->holder_count; i++) {
        const uint32_t function = index_find(
            &page->scope->index, (struct function_name){.name = chart->holders[i]}, false);

        put_format(page->out, "<li class=\"series%zu\">", i);
        if (function == NO_ID)
            put_titled_name(page, chart->holders[i]);
        else
            put_reference(page, function,
                          profile_function_name(page->scope->index.profile, function));
        put_string(page->out, " <small>up to ");
        put_headline(page->out, chart->largest[i], "bytes");
        put_string(page->out, "</small>\n");
    }
    put_format(page->out, "<li class=\"series%d\"><small>the rest</small>\n</ul>\n", TOP_HOLDERS);
}

struct span time_unit_of(const struct slice *snapshots, const struct cell *row)
{
    static const char *const units[][2] = {{"i", "instructions executed"},
                                           {"ms", "milliseconds"},
                                           {"s", "seconds"},
                                           {"B", "bytes allocated and freed"}};
    const struct span unit = cell_text_at(row, slice_column(snapshots, "time_unit"));

    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(unit, units[i][0]))
            return span_of(units[i][1]);
    return unit;
}

void put_heap_chart(struct page_writer *page, const struct slice *slice)
{
    const struct cell *peak = chapter_snapshot(page->chapter, NULL);
    struct heap_chart chart = {.page = page};

    gather_points(&chart, slice);
    if (page->chapter->first->function_rows.sheet)
        gather_holders(&chart);

    const double last = chart.points[chart.count - 1].time, step = plot_step(last);

    chart.plot = plot_open(page->out, "Memory over time", last, number_at(peak, 0), "bytes");
    for (int i = 0; i * step <= last; i++) {
        plot_open_tick(&chart.plot, i * step);
        put_magnitude(page->out, i * step);
        put_string(page->out, "</text>\n");
    }
    put_total(&chart);
    choose_snapshot_columns(&chart);
    put_snapshots(&chart);
    plot_mark(&chart.plot, number_at(peak, slice_column(slice, "time")), number_at(peak, 0), *peak,
              "bytes");
    plot_close(&chart.plot, time_unit_of(slice, peak));
    if (chart.holder_count)
        put_legend(&chart);
    put_string(page->out, "</figure>\n");
    free(chart.points);
}
