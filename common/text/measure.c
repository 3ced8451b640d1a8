#include "text/measure.h"

#include "base/memory.h"
#include "text/lex.h"
#include "text/number.h"

#include <math.h>

enum { DIGITS_PER_UNIT = 3 };

struct cost_unit {
    const char *suffix; /* of a column's name */
    const char *symbol, *word;
};

/* Each is a thousand times the one before. */
static const struct cost_unit times[] = {
    {"ns", "ns", "nanoseconds"},
    {"us", "\u00b5s", "microseconds"},
    {"ms", "ms", "milliseconds"},
    {"s", "s", "seconds"},
    {0},
};

/* Each is 1,024 times the one before. */
static const struct cost_unit sizes[] = {
    {"bytes", "B", "bytes"}, {.symbol = "KiB"}, {.symbol = "MiB"}, {.symbol = "GiB"},
    {.symbol = "TiB"},       {.symbol = "PiB"}, {.symbol = "EiB"}, {0},
};

/* The unit that the name is, or ends in after an underscore, spelled out or not; or NULL. */
static const struct cost_unit *find_unit(const struct cost_unit *units, const char *name)
{
    const char *underscore = strrchr(name, '_'), *end = underscore ? underscore + 1 : name;

    for (const struct cost_unit *unit = units; unit->suffix; unit++)
        if (strcmp(end, unit->suffix) == 0 || (unit->word && strcmp(end, unit->word) == 0))
            return unit;
    return NULL;
}

const char *cost_name(const char *column)
{
    const size_t size = strlen("self_");

    return span_starts(span_of(column), "self_") && column[size] ? column + size : column;
}

void put_unit(struct buffer *out, const char *column)
{
    const struct cost_unit *time = find_unit(times, column);
    struct span name = span_of(cost_name(column));

    if (span_ends(name, "_pct")) {
        put_char(out, '%');
        name.size -= strlen("_pct");
    }
    put_char(out, ' ');
    put_span(out, time && span_is(name, time->suffix) ? span_of(time->symbol) : name);
}

static struct span without_scope(const char *column)
{
    struct span name = span_of(column);

    return lex_literal(&name, "incl_") ? name : span_of(cost_name(column));
}

bool is_same_cost(const char *column, const char *other)
{
    return span_equal(without_scope(column), without_scope(other));
}

/* Also for gprof's times per call. */
static const struct cost_unit *find_time(const char *column)
{
    return find_unit(times, span_is(without_scope(column), "s_per_call") ? "s" : column);
}

bool has_unit(const char *column)
{
    return find_time(column) || find_unit(sizes, column);
}

const char *put_scaled(struct buffer *out, struct decimal cost, const char *column)
{
    const struct cost_unit *const time = find_time(column);
    const struct cost_unit *const own = time ? time : sizes, *unit = own;
    const double step = time ? 1000 : 1024;

    while (time && unit > times && cost.units && fabs(decimal_to_double(cost)) < 1 &&
           decimal_shift(&cost, DIGITS_PER_UNIT))
        unit--;

    double size = decimal_to_double(cost);

    for (; fabs(size) >= step && unit[1].symbol; unit++)
        size /= step;
    if (unit == own && cost.units && cost.scale < DIGITS_PER_UNIT)
        put_grouped_decimal(out, cost, 0);
    else
        put_fixed(out, size, 0, size == (double)(int64_t)size ? 0 : fabs(size) < 10 ? 2 : 1);
    return unit->symbol;
}

void put_rounded(struct buffer *out, struct decimal cost, const char *column)
{
    if (has_unit(column)) {
        put_format(out, " %s", put_scaled(out, cost, column));
    } else {
        put_grouped_decimal(out, cost, 0);
        put_unit(out, column);
    }
}

void put_amount(struct buffer *out, struct measure measure, int64_t amount)
{
    put_grouped_decimal(out, (struct decimal){amount, measure.scale}, 0);
}

void put_amount_and_share(struct buffer *out, struct measure measure, int64_t amount, int64_t total)
{
    put_amount(out, measure, amount);
    if (total) {
        put_string(out, " (");
        put_fixed(out, amount ? (double)amount * 100 / (double)total : 0, 0, 2);
        put_string(out, "%)");
    }
}

struct whole_measure measure_as_whole(struct measure measure)
{
    const struct cost_unit *time = find_unit(times, measure.name);
    const int steps = (measure.scale + DIGITS_PER_UNIT - 1) / DIGITS_PER_UNIT;
    struct whole_measure whole = {.factor = 1};
    struct buffer name = {0};

    put_string(&name, measure.name);
    if (time && time - times >= steps) {
        name.size -= strlen(span_ends(buffer_span(&name), time->word) ? time->word : time->suffix);
        put_string(&name, time[-steps].suffix);
        whole.unit = time[-steps].word;
        for (int digits = measure.scale; digits < steps * DIGITS_PER_UNIT; digits++)
            whole.factor *= 10;
    } else if (measure.scale) {
        put_string(&name, "_x1");
        put_repeated(&name, '0', (size_t)measure.scale);
    } else if (find_unit(sizes, measure.name)) {
        whole.unit = sizes->word;
    }
    buffer_string(&name);
    whole.name = name.data;
    return whole;
}
