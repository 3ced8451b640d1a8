#include "change.h"

#include "base/diag.h"
#include "base/limits.h"
#include "text/number.h"

enum { PERCENT_DECIMALS = 2 };

/* A long double holds any count exactly on x86-64 and AArch64, which a double does not. */
static long double power_of_ten(int exponent)
{
    long double power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

struct change change_between(struct cell old, struct cell new)
{
    struct decimal delta = {0, 0};

    if (old.kind == CELL_EMPTY || new.kind == CELL_EMPTY)
        return (struct change){old, new, cell_empty()};
    if (!decimal_widen(&old.number, new.number.scale) ||
        !decimal_widen(&new.number, old.number.scale) ||
        __builtin_sub_overflow(new.number.units, old.number.units, &delta.units))
        fatal(BEYOND_COUNT_LIMIT);
    delta.scale = old.number.scale;
    return (struct change){old, new, cell_decimal(delta)};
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

struct decimal rescaled(struct decimal value, struct decimal from, struct decimal to)
{
    if (!decimal_widen(&value, to.scale) || !decimal_widen(&from, to.scale) ||
        !decimal_widen(&to, from.scale))
        fatal(BEYOND_COUNT_LIMIT);

    const long double units =
        (long double)value.units * (long double)to.units / (long double)from.units;
    const long double rounded = units < 0 ? units - 0.5L : units + 0.5L;

    if (!(rounded > (long double)INT64_MIN && rounded < (long double)INT64_MAX))
        fatal(BEYOND_COUNT_LIMIT);
    return (struct decimal){(int64_t)rounded, value.scale};
}

bool exceeds_percent(struct decimal part, struct decimal whole, struct decimal percent)
{
    /* One rounding on each side, so that growth by exactly the limit compares equal. */
    return (long double)part.units * power_of_ten(percent.scale + 2) >
           (long double)count_magnitude(whole.units) * (long double)percent.units;
}
