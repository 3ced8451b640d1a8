#include "prof-export/measure.h"

#include "base/diag.h"
#include "base/limits.h"
#include "base/memory.h"
#include "text/number.h"

enum { DIGITS_PER_UNIT = 3 };

/* Each is a thousandth of the one before. */
static const struct {
    const char *symbol, *word;
} time_units[] = {
    {"s", "seconds"},
    {"ms", "milliseconds"},
    {"us", "microseconds"},
    {"ns", "nanoseconds"},
};

static bool has_overflowed;

void amount_overflow(int64_t *amount)
{
    *amount = 0;
    has_overflowed = true;
}

/* The least number is refused too, so that every amount has a magnitude. */
void amount_add(int64_t *sum, int64_t addend)
{
    if (!count_add(sum, addend) || *sum == INT64_MIN)
        amount_overflow(sum);
}

void amount_multiply(int64_t *amount, int64_t factor)
{
    if (__builtin_mul_overflow(*amount, factor, amount) || *amount == INT64_MIN)
        amount_overflow(amount);
}

bool amounts_have_fit(void)
{
    const bool have_fit = !has_overflowed;

    if (!have_fit)
        diag_error(BEYOND_COUNT_LIMIT);
    has_overflowed = false;
    return have_fit;
}

/* Whether the name is `unit`, or ends in `_unit`. */
static bool has_unit(struct span name, const char *unit)
{
    const char *underscore = span_find_last_byte(name, '_');

    return span_is(underscore ? span_between(underscore + 1, span_end(name)) : name, unit);
}

static bool convert_time(struct whole_measure *whole, struct buffer *new_name,
                         struct measure measure)
{
    const struct span name = span_of(measure.name);
    const size_t steps = (size_t)(measure.scale + DIGITS_PER_UNIT - 1) / DIGITS_PER_UNIT;

    for (size_t unit = 0; unit + steps < COUNT_OF(time_units); unit++) {
        if (!has_unit(name, time_units[unit].symbol))
            continue;
        put_span(new_name, span_take(name, name.size - strlen(time_units[unit].symbol)));
        put_string(new_name, time_units[unit + steps].symbol);
        whole->unit = time_units[unit + steps].word;
        for (size_t digits = (size_t)measure.scale; digits < steps * DIGITS_PER_UNIT; digits++)
            whole->factor *= 10;
        return true;
    }
    return false;
}

struct whole_measure measure_as_whole(struct measure measure, int64_t largest)
{
    struct whole_measure whole = {.factor = 1};
    struct buffer name = {0};

    if (convert_time(&whole, &name, measure)) {
        amount_multiply(&largest, whole.factor);
    } else if (measure.scale) {
        put_format(&name, "%s_x1", measure.name);
        put_repeated(&name, '0', (size_t)measure.scale);
    } else {
        put_string(&name, measure.name);
        whole.unit = has_unit(span_of(measure.name), "bytes") ? "bytes" : NULL;
    }
    buffer_string(&name);
    whole.name = name.data;
    return whole;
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
