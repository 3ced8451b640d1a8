#include "base/decimal.h"

#include <stdio.h>
#include <stdlib.h>

static double power_of_ten(int exponent)
{
    double power = 1;

    while (exponent-- > 0)
        power *= 10;
    return power;
}

bool decimal_widen(struct decimal *value, int scale)
{
    struct decimal wide = *value;

    for (; wide.scale < scale; wide.scale++)
        if (__builtin_mul_overflow(wide.units, 10, &wide.units))
            return false;
    *value = wide;
    return true;
}

bool decimal_add(struct decimal *sum, struct decimal addend)
{
    struct decimal result = *sum;

    if (!decimal_widen(&result, addend.scale) || !decimal_widen(&addend, result.scale) ||
        !count_add(&result.units, addend.units))
        return false;
    *sum = result;
    return true;
}

bool decimal_shift(struct decimal *value, int exponent)
{
    struct decimal shifted = {value->units, value->scale - exponent};

    if (shifted.scale > DECIMAL_MOST_SCALE || !decimal_widen(&shifted, 0))
        return false;
    *value = shifted;
    return true;
}

/* Near a tie, only the exact binary value can say which way to round. */
static int64_t round_exactly(double magnitude, int scale)
{
    char digits[32 + DECIMAL_MOST_SCALE];
    int64_t units = 0;

    snprintf(digits, sizeof digits, "%.*f", scale, magnitude);
    for (const char *digit = digits; *digit; digit++)
        if (*digit >= '0' && *digit <= '9')
            units = units * 10 + (*digit - '0');
    return units;
}

bool decimal_from_double(struct decimal *result, double value, int scale)
{
    const double magnitude = value < 0 ? -value : value;
    const double scaled = magnitude * power_of_ten(scale);

    if (!(scaled < 9e18))
        return false;

    int64_t units = (int64_t)scaled;
    const double past_half = scaled - (double)units - 0.5;
    const double error = scaled * 1e-14;

    if (past_half > error)
        units++;
    else if (past_half >= -error)
        units = round_exactly(magnitude, scale);
    *result = (struct decimal){value < 0 ? -units : units, scale};
    return true;
}

double decimal_to_double(struct decimal value)
{
    return (double)value.units / power_of_ten(value.scale);
}

int decimal_compare_magnitude(struct decimal a, struct decimal b)
{
    /* A value too large to widen is the larger of the two. */
    if (!decimal_widen(&a, b.scale))
        return 1;
    if (!decimal_widen(&b, a.scale))
        return -1;

    const uint64_t first = count_magnitude(a.units), second = count_magnitude(b.units);

    return (first > second) - (first < second);
}

int decimal_compare(struct decimal a, struct decimal b)
{
    if ((a.units < 0) != (b.units < 0))
        return a.units < 0 ? -1 : 1;
    return a.units < 0 ? decimal_compare_magnitude(b, a) : decimal_compare_magnitude(a, b);
}
