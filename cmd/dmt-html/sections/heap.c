/* Memory over time, as SVG. A column at each detailed snapshot shows who held the memory then. */
#include "dmt-html/sections/sections.h"

#include "text/number.h"

enum { WIDTH = 1100, HEIGHT = 330, LEFT = 76, RIGHT = 1076, TOP = 28, BOTTOM = 286 };
enum { TOP_ALLOCATORS = 7, NARROW_COLUMN = 7, WIDE_COLUMN = 17, FEW_COLUMNS = 20, MOST_TICKS = 6 };

struct point {
    uint32_t row;
    double time, bytes;
    bool has_column;
    struct cell held[TOP_ALLOCATORS];
};

struct chart {
    struct buffer *out;
    const struct stored_table *table;
    struct point *points;
    size_t count, peak;
    struct pairs numbers; /* of snapshots; the id is the point's */
    double last_time, most_bytes;
    struct span allocators[TOP_ALLOCATORS];
    struct cell largest[TOP_ALLOCATORS];
    size_t allocator_count;
    size_t column_width;
};

static double number_at(const struct stored_table *table, uint32_t row, int column)
{
    const struct cell cell = table_cell(table, row, column);
    const double value = decimal_to_double(cell_number(&cell));

    return value > 0 ? value : 0;
}

static struct pair snapshot_at(const struct stored_table *table, uint32_t row, int column)
{
    const struct cell cell = table_cell(table, row, column);
    const uint64_t number = (uint64_t)cell_number(&cell).units;

    return (struct pair){(uint32_t)(number >> 32), (uint32_t)number};
}

/* A sort may have left the rows in any order. */
static void gather_points(struct chart *chart, const struct slice *slice)
{
    const struct stored_table *table = slice->table;
    const int time = table_column(table, "time"), number = table_column(table, "snapshot");
    struct ranked *order = ecalloc(slice->count, sizeof *order);

    for (size_t i = 0; i < slice->count; i++) {
        const struct cell cell = table_cell(table, slice->rows[i], number);

        order[i] = (struct ranked){cell_number(&cell), slice->rows[i]};
    }
    rank(order, slice->count);
    chart->points = ecalloc(slice->count, sizeof *chart->points);
    for (size_t i = slice->count; i-- > 0;) {
        const uint32_t row = order[i].index;
        const struct pair key = snapshot_at(table, row, number);
        const struct point point = {row, number_at(table, row, time),
                                    .bytes = number_at(table, row, 0)};

        if (pairs_add(&chart->numbers, key.first, key.second) < chart->count)
            continue;
        chart->last_time = point.time > chart->last_time ? point.time : chart->last_time;
        chart->points[chart->count++] = point;
    }
    for (size_t i = 0; i < chart->count; i++)
        if (chart->points[i].bytes > chart->points[chart->peak].bytes)
            chart->peak = i;
    free(order);
}

/* Massif's own rows, such as (heap overhead), are nobody's allocations. */
static bool is_allocator(struct span name)
{
    return !span_is(name, OTHER_NAME) && !span_is(name, "(heap overhead)") &&
           !span_is(name, "(stacks)");
}

static size_t find_allocator(const struct chart *chart, struct span name)
{
    size_t i = 0;

    while (i < chart->allocator_count && !span_equal(chart->allocators[i], name))
        i++;
    return i;
}

/* The top allocators are those that held the most at any one time. */
static void gather_allocators(struct chart *chart, const struct slice *history)
{
    const struct stored_table *table = history->table;
    const int function = table_column(table, "function"), number = table_column(table, "snapshot");
    struct slice ranked = {.table = table};

    for (size_t i = 0; i < history->count; i++)
        slice_add_row(&ranked, history->rows[i]);
    slice_rank(&ranked);
    for (size_t i = 0; i < ranked.count; i++) {
        const uint32_t row = ranked.rows[i];
        const struct span name = table_text(table, row, function);
        const struct pair key = snapshot_at(table, row, number);
        const uint32_t point = pairs_find(&chart->numbers, key.first, key.second);
        const size_t which = find_allocator(chart, name);

        if (point == NO_ID || which == TOP_ALLOCATORS || !is_allocator(name) ||
            number_at(table, row, 0) == 0)
            continue;

        struct cell *held = &chart->points[point].held[which];

        if (which == chart->allocator_count)
            chart->allocators[chart->allocator_count++] = name;
        if (!held->kind)
            *held = cell_count(0);
        sum_add(held, table_cell(table, row, 0));
        if (cell_compare(held, &chart->largest[which]) > 0)
            chart->largest[which] = *held;
        chart->points[point].has_column = true;
    }
    free(ranked.rows);
}

static double x_of(const struct chart *chart, double time)
{
    return LEFT + (chart->last_time > 0 ? (RIGHT - LEFT) * time / chart->last_time : 0);
}

static double y_of(const struct chart *chart, double bytes)
{
    return bytes < chart->most_bytes ? BOTTOM - (BOTTOM - TOP) * bytes / chart->most_bytes : TOP;
}

static struct cell nearest_count(double value)
{
    return cell_count(value < (double)INT64_MAX ? (int64_t)(value + 0.5) : INT64_MAX);
}

/* 1, 2 or 5 times a power of ten, from `smallest` up. */
static double time_step(double range, double smallest)
{
    double step = smallest;

    for (unsigned i = 0; range / step > MOST_TICKS; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

static void put_size_axis(struct chart *chart)
{
    const double peak = chart->points[chart->peak].bytes;
    double step = 1;
    int ticks = 1;

    while (peak / step > MOST_TICKS)
        step *= 2;
    while (ticks * step < peak)
        ticks++;
    chart->most_bytes = ticks * step;
    for (int i = 0; i <= ticks; i++) {
        const double y = y_of(chart, i * step);

        put_format(chart->out,
                   "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text class=\"y\" x=\"%d\" y=\"%.1f\">",
                   LEFT, y, RIGHT, LEFT - 14, y + 4);
        put_headline(chart->out, nearest_count(i * step), "bytes");
        put_string(chart->out, "</text>\n");
    }
}

static void put_time_axis(const struct chart *chart)
{
    static const char *const units[][2] = {{"i", "instructions executed"},
                                           {"ms", "milliseconds"},
                                           {"s", "seconds"},
                                           {"B", "bytes allocated and freed"}};
    struct span unit =
        table_text(chart->table, chart->points[0].row, table_column(chart->table, "time_unit"));
    const double step = time_step(chart->last_time, span_is(unit, "s") ? 0.001 : 1);

    for (int i = 0; i * step <= chart->last_time; i++) {
        put_format(chart->out, "<text x=\"%.1f\" y=\"%d\">", x_of(chart, i * step), BOTTOM + 18);
        if (step < 1)
            put_format(chart->out, "%g", i * step);
        else
            put_value(chart->out, nearest_count(i * step));
        put_string(chart->out, "</text>\n");
    }
    for (size_t i = 0; i < COUNT_OF(units); i++)
        unit = span_is(unit, units[i][0]) ? span_of(units[i][1]) : unit;
    put_format(chart->out, "<text x=\"%d\" y=\"%d\">", (LEFT + RIGHT) / 2, HEIGHT - 6);
    put_text(chart->out, unit);
    put_string(chart->out, "</text>\n");
}

static void put_total(const struct chart *chart)
{
    put_format(chart->out, "<path class=\"total\" d=\"M%.1f %d", x_of(chart, chart->points[0].time),
               BOTTOM);
    for (size_t i = 0; i < chart->count; i++) {
        put_char(chart->out, 'L');
        put_fixed(chart->out, x_of(chart, chart->points[i].time), 0, 1);
        put_char(chart->out, ' ');
        put_fixed(chart->out, y_of(chart, chart->points[i].bytes), 0, 1);
    }
    put_format(chart->out, "V%d\"/>\n", BOTTOM);
}

/* A part of a column, from `base` bytes up, that tells its name and size when pointed at. */
static void put_block(const struct chart *chart, const struct point *point, size_t which,
                      double base, struct cell bytes)
{
    const double top = y_of(chart, base + decimal_to_double(cell_number(&bytes)));
    const struct cell number =
        table_cell(chart->table, point->row, table_column(chart->table, "snapshot"));

    put_format(chart->out,
               "<rect class=\"series%zu\" x=\"%.1f\" y=\"%.1f\" width=\"%zu\" height=\"%.1f\">"
               "<title>",
               which, x_of(chart, point->time) - (double)chart->column_width / 2, top,
               chart->column_width, y_of(chart, base) - top);
    put_text(chart->out, which < TOP_ALLOCATORS ? chart->allocators[which] : SPAN("all memory"));
    put_string(chart->out, ": ");
    put_value(chart->out, bytes);
    put_string(chart->out, " bytes at snapshot ");
    put_cell(chart->out, &number, ESCAPE_MARKUP);
    put_string(chart->out, "</title></rect>\n");
}

static void put_column(const struct chart *chart, const struct point *point)
{
    double base = 0;

    put_block(chart, point, TOP_ALLOCATORS, 0, table_cell(chart->table, point->row, 0));
    for (size_t i = 0; i < chart->allocator_count; i++) {
        if (point->held[i].kind)
            put_block(chart, point, i, base, point->held[i]);
        base += decimal_to_double(cell_number(&point->held[i]));
    }
}

/* Where columns would overlap, the tallest is drawn. */
static void put_snapshot_columns(struct chart *chart)
{
    struct ranked *order = ecalloc(chart->count, sizeof *order);
    bool is_covered[WIDTH] = {0};
    size_t count = 0;

    for (uint32_t i = 0; i < chart->count; i++) {
        order[i] = (struct ranked){nearest_count(chart->points[i].bytes).number, i};
        count += chart->points[i].has_column;
    }
    chart->column_width = count <= FEW_COLUMNS ? WIDE_COLUMN : NARROW_COLUMN;
    rank(order, chart->count);
    for (size_t i = 0; i < chart->count; i++) {
        const struct point *point = &chart->points[order[i].index];
        const size_t x = (size_t)x_of(chart, point->time);

        if (!point->has_column || is_covered[x])
            continue;
        memset(&is_covered[x - chart->column_width], true, 2 * chart->column_width + 1);
        put_column(chart, point);
    }
    free(order);
}

static void put_peak(const struct chart *chart)
{
    const struct point *peak = &chart->points[chart->peak];
    const double x = x_of(chart, peak->time), y = y_of(chart, peak->bytes);

    put_format(chart->out,
               "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"/>"
               "<text class=\"peak\" x=\"%.1f\" y=\"%.1f\">",
               x, y, x < RIGHT - 20 ? x : RIGHT - 20, y - 10);
    put_headline(chart->out, table_cell(chart->table, peak->row, 0), "bytes");
    put_string(chart->out, "</text>\n");
}

static void put_legend(const struct chart *chart)
{
    put_string(chart->out, "<ul class=\"legend\">\n");
    for (size_t i = 0; i < chart->allocator_count; i++) {
        put_format(chart->out, "<li class=\"series%zu\">", i);
        put_text(chart->out, chart->allocators[i]);
        put_string(chart->out, " <small>up to ");
        put_headline(chart->out, chart->largest[i], "bytes");
        put_string(chart->out, "</small>\n");
    }
    put_format(chart->out, "<li class=\"series%d\"><small>the rest</small>\n</ul>\n",
               TOP_ALLOCATORS);
}

void put_heap_chart(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    struct chart chart = {.out = out, .table = slice->table};

    gather_points(&chart, slice);
    if (chapter->of[TABLE_HISTORY])
        gather_allocators(&chart, chapter->of[TABLE_HISTORY]);
    put_format(out,
               "<figure class=\"chart\"><svg viewBox=\"0 0 %d %d\" role=\"img\" "
               "aria-label=\"Memory over time\">\n",
               WIDTH, HEIGHT);
    put_size_axis(&chart);
    put_time_axis(&chart);
    put_total(&chart);
    put_snapshot_columns(&chart);
    put_peak(&chart);
    put_string(out, "</svg>\n");
    if (chart.allocator_count)
        put_legend(&chart);
    put_string(out, "</figure>\n");
    free(chart.points);
    pairs_free(&chart.numbers);
}
