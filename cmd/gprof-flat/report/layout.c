#include "gprof-flat/report/layout.h"

#include "io/output.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdio.h>

enum { INDEX_WIDTH = 6, PERCENT_WIDTH = 5, GRAPH_WIDTH = 7, FLAT_WIDTH = 8, INDENT = 4 };

void put_index(struct buffer *out, int64_t index, bool is_unlisted)
{
    put_char(out, is_unlisted ? '(' : '[');
    put_integer(out, index, 0);
    put_char(out, is_unlisted ? ')' : ']');
}

void put_label(struct buffer *out, const struct row_label *label)
{
    put_terminal_safe(out, label->name);
    if (label->cycle) {
        put_string(out, " <cycle ");
        put_integer(out, label->cycle, 0);
        put_char(out, '>');
    }
    if (label->index) {
        put_char(out, ' ');
        put_index(out, label->index, label->is_unlisted);
    }
}

void put_flat_heading(struct buffer *out, const char *dimension, const char *per_call_unit)
{
    put_string(out, "  %   cumulative   self              self     total           \n");
    put_format(out, " time %9.9s  %8.8s    calls %3.3s/call %3.3s/call  name    \n", dimension,
               dimension, per_call_unit, per_call_unit);
}

/* The number with a blank before it. There are millions, so one that fits is written in place. */
static inline void put_field(struct buffer *out, struct decimal number, size_t width)
{
    enum { WIDEST_FIELD = 16, SURE_TO_FIT = 1000000 };
    char *const start = buffer_reserve(out, WIDEST_FIELD), *digit = start + width;
    uint32_t rest = (uint32_t)number.units;

    memset(start, ' ', WIDEST_FIELD);
    if (number.units >= SURE_TO_FIT) {
        out->size++;
        put_decimal(out, number, width);
        return;
    }
    for (int i = 0; i < number.scale; i++, rest /= 10)
        *digit-- = (char)('0' + rest % 10);
    if (number.scale)
        *digit-- = '.';
    do
        *digit-- = (char)('0' + rest % 10);
    while (rest /= 10);
    out->size += 1 + width;
}

static void put_any_time(struct buffer *out, double time, size_t width)
{
    struct decimal rounded;

    if (time >= 0 && decimal_from_double(&rounded, time, 2)) {
        put_field(out, (struct decimal){rounded.units, 2}, width);
    } else {
        put_char(out, ' ');
        put_fixed(out, time, width, 2);
    }
}

/* Most arcs carry next to nothing. */
static inline void put_time(struct buffer *out, double time, size_t width)
{
    if (time >= 0 && time < 0.004) {
        put_repeated(out, ' ', 1 + width - strlen("0.00"));
        put_string(out, "0.00");
    } else {
        put_any_time(out, time, width);
    }
}

void put_flat_figures(struct buffer *out, const struct flat_line *line)
{
    put_fixed(out, line->percent, PERCENT_WIDTH + 1, 2);
    put_time(out, line->cumulative, FLAT_WIDTH + 1);
    put_time(out, line->self, FLAT_WIDTH);
    if (line->calls == UNCOUNTED) {
        put_repeated(out, ' ', (size_t)3 * (1 + FLAT_WIDTH));
    } else {
        put_field(out, (struct decimal){line->calls, 0}, FLAT_WIDTH);
        put_time(out, line->self_per_call, FLAT_WIDTH);
        put_time(out, line->total_per_call, FLAT_WIDTH);
    }
    put_string(out, "  ");
}

/* The index is cut to its field, so from 10000 on it loses its bracket. */
static void put_primary_start(struct buffer *out, const struct graph_line *line)
{
    char text[sizeof "[-9223372036854775808]"];

    (void)snprintf(text, sizeof text, "[%" PRId64 "]", line->index);
    put_left_aligned(out, span_take(span_of(text), INDEX_WIDTH), INDEX_WIDTH + 1);
    put_fixed(out, line->percent, PERCENT_WIDTH, 1);
}

static void put_calls(struct buffer *out, const struct graph_line *line)
{
    size_t padding = 1 + GRAPH_WIDTH;

    if (line->calls == UNCOUNTED)
        put_repeated(out, ' ', 1 + GRAPH_WIDTH);
    else
        put_field(out, (struct decimal){line->calls, 0}, GRAPH_WIDTH);
    if (line->kind == GRAPH_ARC || line->more_calls > 0) {
        put_char(out, line->kind == GRAPH_ARC ? '/' : '+');
        put_integer(out, line->more_calls, 0);
        padding = GRAPH_WIDTH - 1;
        for (int64_t rest = line->more_calls; rest >= 10 && padding; rest /= 10)
            padding--;
    }
    put_repeated(out, ' ', padding + 1 + (line->kind == GRAPH_PRIMARY ? 0 : INDENT));
}

void put_graph_figures(struct buffer *out, const struct graph_line *line)
{
    if (line->kind == GRAPH_PRIMARY)
        put_primary_start(out, line);
    else
        put_repeated(out, ' ', INDEX_WIDTH + 1 + PERCENT_WIDTH);
    if (line->kind == GRAPH_INNER) {
        put_repeated(out, ' ', (size_t)2 * (1 + GRAPH_WIDTH));
    } else {
        put_time(out, line->self, GRAPH_WIDTH);
        put_time(out, line->children, GRAPH_WIDTH);
    }
    put_calls(out, line);
}
