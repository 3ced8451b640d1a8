/* The report's graph. It computes in doubles and in ms_print's order, since the rounding shows. */
#include "massif-cat/report/report.h"

#include "base/memory.h"
#include "text/number.h"

enum { LABEL_WIDTH = 5 };

struct scaled {
    double value;
    const char *unit;
    bool is_scaled;
};

/* The step is 1024 though the test is for 1000, so that no label needs four digits. */
static struct scaled scale_binary(double value, const char *const units[5])
{
    size_t steps = 0;

    for (; value >= 1000 && steps < 4; steps++)
        value /= 1024;
    return (struct scaled){value, units[steps], steps != 0};
}

static struct scaled scale_bytes(double value)
{
    return scale_binary(value, (const char *const[]){"B", "KB", "MB", "GB", "TB"});
}

static struct scaled scale_time(double value, struct span unit)
{
    if (span_is(unit, "B"))
        return scale_bytes(value);
    if (span_is(unit, "i"))
        return scale_binary(value, (const char *const[]){"i", "ki", "Mi", "Gi", "Ti"});
    if (span_is(unit, "s"))
        value *= 1000;
    else if (!span_is(unit, "ms"))
        return (struct scaled){value, "", false};
    if (value < 1000)
        return (struct scaled){value, "ms", false};
    value /= 1000;
    return value < 3600 ? (struct scaled){value, "s", true}
                        : (struct scaled){value / 3600, "h", true};
}

static void put_label(struct buffer *out, struct scaled label)
{
    int decimals = 0;

    if (label.is_scaled)
        decimals = label.value < 10 ? 3 : label.value < 100 ? 2 : 1;
    put_fixed(out, label.value, LABEL_WIDTH, decimals);
}

/* Cells run from the bottom row up; a greater mark wins. */
static void draw_bars(unsigned char *cells, const struct snapshot *snapshots, size_t count,
                      double row_bytes, double end_time, const struct ms_print_layout *options)
{
    const size_t width = options->width;
    size_t previous_column = 0, previous_height = 0;
    unsigned char previous_mark = 0;

    for (size_t i = 0; i < count; i++) {
        const double time = decimal_to_double(snapshots[i].time);
        const double place = time / end_time * (double)width;
        const unsigned char mark = (unsigned char)(snapshots[i].kind + 1);
        size_t column = place < (double)width ? (size_t)place : width, height = 0;

        if (time == end_time)
            column = width - 1;
        for (size_t between = previous_column + 1; previous_height && between < column; between++)
            cells[(previous_height - 1) * width + between] = previous_mark;
        for (; height < options->height &&
               (double)snapshots[i].total >= (double)(height + 1) * row_bytes;
             height++)
            if (column < width && cells[height * width + column] < mark)
                cells[height * width + column] = mark;
        previous_column = column;
        previous_height = height;
        previous_mark = mark;
    }
}

void put_graph(struct buffer *out, const struct snapshot *snapshots, size_t count,
               struct span time_unit, const struct ms_print_layout *options)
{
    const double last_time = decimal_to_double(snapshots[count - 1].time);
    const double end_time = last_time > 0 ? last_time : 1;
    unsigned char *cells = ecalloc(options->width, options->height);
    double peak = 1;

    for (size_t i = 0; i < count; i++)
        if ((double)snapshots[i].total > peak)
            peak = (double)snapshots[i].total;
    draw_bars(cells, snapshots, count, peak / (double)options->height, end_time, options);

    const struct scaled size = scale_bytes(peak), time = scale_time(end_time, time_unit);

    put_format(out, "    %2s\n", size.unit);
    for (size_t row = options->height; row-- > 0;) {
        if (row + 1 == options->height)
            put_label(out, size);
        put_string(out, row + 1 == options->height ? "^" : "     |");
        for (size_t column = 0; column < options->width; column++)
            put_char(out, " :@#"[cells[row * options->width + column]]);
        put_char(out, '\n');
    }
    put_string(out, "   0 +");
    put_repeated(out, '-', options->width - 1);
    put_format(out, ">%s\n     0", time.unit);
    put_repeated(out, ' ', options->width > LABEL_WIDTH ? options->width - LABEL_WIDTH : 0);
    put_label(out, time);
    put_char(out, '\n');
    free(cells);
}
