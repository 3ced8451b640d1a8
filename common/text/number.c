#include "text/number.h"

#include "text/lex.h"

#include "text/digits.h"

#include <math.h>

/* A sign, 19 digits and their commas, or a zero, a point and every decimal. */
enum { NUMBER_SIZE = 32 + DECIMAL_MOST_SCALE };

static void put_number(struct buffer *out, struct decimal value, size_t width, bool grouped)
{
    char text[NUMBER_SIZE];
    char *const end = text + sizeof text;
    char *start = end;
    uint64_t rest = count_magnitude(value.units);

    for (int i = 0; i < value.scale; i++, rest /= 10)
        *--start = (char)('0' + rest % 10);
    if (value.scale)
        *--start = '.';
    for (int digits = 0; digits == 0 || rest; digits++, rest /= 10) {
        if (grouped && digits && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + rest % 10);
    }
    if (value.units < 0)
        *--start = '-';
    put_right_aligned(out, span_between(start, end), width);
}

void put_integer(struct buffer *out, int64_t value, size_t width)
{
    if (value < 0 || width) {
        put_number(out, (struct decimal){value, 0}, width, false);
    } else {
        char *const start = buffer_reserve(out, DIGITS_ROOM);

        out->size += (size_t)(write_count(start, (uint64_t)value) - start);
    }
}

void put_decimal(struct buffer *out, struct decimal value, size_t width)
{
    if (value.scale)
        put_number(out, value, width, false);
    else
        put_integer(out, value.units, width);
}

void put_grouped(struct buffer *out, int64_t value, size_t width)
{
    put_number(out, (struct decimal){value, 0}, width, true);
}

void put_grouped_decimal(struct buffer *out, struct decimal value, size_t width)
{
    put_number(out, value, width, true);
}

void put_address(struct buffer *out, uint64_t address)
{
    char *const start = buffer_reserve(out, DIGITS_ROOM);

    out->size += (size_t)(write_address(start, address) - start);
}

void put_fixed(struct buffer *out, double value, size_t width, int decimals)
{
    struct decimal rounded;

    /* A decimal has no negative zero, infinity or NaN. */
    if (decimal_from_double(&rounded, value, decimals) && (rounded.units || !signbit(value)))
        put_number(out, rounded, width, false);
    else
        put_format(out, "%*.*f", (int)width, decimals, value);
}

static struct span lex_significant_digits(struct span *cursor)
{
    lex_run(cursor, "0");
    return lex_run(cursor, DIGITS);
}

int compare_naturally(struct span a, struct span b)
{
    int order = 0;

    while (!order && a.size && b.size) {
        if (is_digit(a.data[0]) && is_digit(b.data[0])) {
            const struct span first = lex_significant_digits(&a),
                              second = lex_significant_digits(&b);

            order = first.size == second.size  ? span_compare(first, second)
                    : first.size < second.size ? -1
                                               : 1;
        } else {
            order = (unsigned char)lex_take(&a, 1).data[0] - (unsigned char)lex_take(&b, 1).data[0];
        }
    }
    return order ? order : (a.size != 0) - (b.size != 0);
}
