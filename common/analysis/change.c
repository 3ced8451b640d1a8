#include "analysis/change.h"

#include "text/number.h"

enum { PERCENT_DECIMALS = 2, LONGEST_LABELS = 500 };

/* A long double holds any count exactly on x86-64 and AArch64, which a double does not. */
static long double power_of_ten(int exponent)
{
    long double power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

static bool align(struct decimal *a, struct decimal *b)
{
    return decimal_widen(a, b->scale) && decimal_widen(b, a->scale);
}

bool change_between(struct change *change, struct cell old, struct cell new)
{
    *change = (struct change){old, new, cell_empty()};
    if (old.kind == CELL_EMPTY || new.kind == CELL_EMPTY)
        return true;
    if (!align(&change->old.number, &change->new.number))
        return false;
    change->delta = change->old;
    return !__builtin_sub_overflow(change->new.number.units, change->old.number.units,
                                   &change->delta.number.units);
}

struct cell change_percent(const struct change *change)
{
    const double base = (double)count_magnitude(cell_number(&change->old).units);
    struct decimal percent;

    if (change->delta.kind == CELL_EMPTY || base == 0 ||
        !decimal_from_double(&percent, (double)change->delta.number.units * 100 / base,
                             PERCENT_DECIMALS))
        return cell_empty();
    return cell_decimal(percent);
}

void put_change(struct buffer *out, const struct change *change)
{
    const struct decimal delta = cell_number(&change->delta);
    const struct cell percent = change_percent(change);

    put_string(out, delta.units > 0 ? "+" : "");
    put_grouped_decimal(out, delta, 0);
    if (percent.kind == CELL_NUMBER) {
        put_string(out, delta.units > 0 ? " (+" : " (");
        put_string(out, delta.units < 0 && percent.number.units == 0 ? "-" : "");
        put_grouped_decimal(out, percent.number, 0);
        put_string(out, "%)");
    } else if (delta.units && cell_number(&change->old).units == 0) {
        put_string(out, " (new)");
    }
}

void put_labels(struct buffer *out, const struct cell *labels, size_t count)
{
    struct buffer all = {0};

    for (size_t i = 0; i < count; i++) {
        put_string(&all, i ? " / " : "");
        put_cell(&all, &labels[i], ESCAPE_TERMINAL);
    }
    put_string(out, all.size > LONGEST_LABELS ? "..." : "");
    put_span(out, span_drop(buffer_span(&all),
                            all.size > LONGEST_LABELS ? all.size - LONGEST_LABELS : 0));
    buffer_free(&all);
}

bool rescale(struct decimal *value, struct decimal from, struct decimal to)
{
    if (!decimal_widen(value, to.scale) || !align(&from, &to))
        return false;

    const long double units =
        (long double)value->units * (long double)to.units / (long double)from.units;
    const long double rounded = units < 0 ? units - 0.5L : units + 0.5L;
    const bool fits = rounded > (long double)INT64_MIN && rounded < (long double)INT64_MAX;

    value->units = fits ? (int64_t)rounded : 0;
    return fits;
}

bool exceeds_percent(struct decimal part, struct decimal whole, struct decimal percent)
{
    /* One rounding on each side, so that growth by exactly the limit compares equal. */
    return (long double)part.units * power_of_ten(percent.scale + 2) >
           (long double)count_magnitude(whole.units) * (long double)percent.units;
}
