/* Exact numbers: counts, and figures that keep the decimals they were printed with. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

enum { DECIMAL_MOST_SCALE = 30 };

/* For a count that the input does not give. */
enum { UNKNOWN = -1 };

/* The value is units / 10^scale. */
struct decimal {
    int64_t units;
    int scale; /* 0 to DECIMAL_MOST_SCALE */
};

/* Those that return bool return false, and change nothing, if the result would not fit. */
static inline bool count_add(int64_t *sum, int64_t addend)
{
    int64_t result;

    if (__builtin_add_overflow(*sum, addend, &result))
        return false;
    *sum = result;
    return true;
}

static inline uint64_t count_magnitude(int64_t count)
{
    return count < 0 ? 0 - (uint64_t)count : (uint64_t)count;
}

/* The sum has as many decimals as the longer of the two. */
bool decimal_add(struct decimal *sum, struct decimal addend);

/* Multiplies by 10^exponent. */
bool decimal_shift(struct decimal *value, int exponent);

/* Gives the same value at least `scale` decimals. */
bool decimal_widen(struct decimal *value, int scale);

/* Rounds to `scale` decimals, as printf does. False for NaN too. */
bool decimal_from_double(struct decimal *result, double value, int scale);

double decimal_to_double(struct decimal value);

/* As strcmp: by value, and by absolute value. */
int decimal_compare(struct decimal a, struct decimal b);
int decimal_compare_magnitude(struct decimal a, struct decimal b);

#endif
