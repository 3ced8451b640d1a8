#include "text/lex.h"

bool lex_integer(struct span *cursor, int64_t *value)
{
    struct span rest = *cursor;
    const bool negative = lex_char(&rest, '-');

    if (!lex_count(&rest, value))
        return false;
    if (negative)
        *value = -*value;
    *cursor = rest;
    return true;
}

static bool append_digits(struct span digits, int64_t *value)
{
    for (size_t i = 0; i < digits.size; i++)
        if (__builtin_mul_overflow(*value, 10, value) || !count_add(value, digits.data[i] - '0'))
            return false;
    return true;
}

static struct span lex_digits(struct span *cursor)
{
    size_t size = 0;

    while (size < cursor->size && is_digit(cursor->data[size]))
        size++;
    return lex_take(cursor, size);
}

bool lex_grouped(struct span *cursor, int64_t *value)
{
    struct span rest = *cursor;
    const bool negative = lex_char(&rest, '-');
    int64_t sum;

    if (!lex_count(&rest, &sum))
        return false;
    for (struct span ahead = rest; lex_char(&ahead, ','); rest = ahead) {
        const struct span group = lex_digits(&ahead);

        if (group.size != 3)
            break;
        if (!append_digits(group, &sum))
            return false;
    }
    *value = negative ? -sum : sum;
    *cursor = rest;
    return true;
}

bool lex_decimal(struct span *cursor, const char *marks, struct decimal *value)
{
    struct span rest = *cursor, fraction = {0};
    const bool negative = lex_char(&rest, '-');
    const struct span whole = lex_digits(&rest);
    int64_t units = 0;

    if (rest.size > 1 && is_digit(rest.data[1]) && rest.data[0] && strchr(marks, rest.data[0])) {
        lex_take(&rest, 1);
        fraction = lex_digits(&rest);
    }
    if (whole.size + fraction.size == 0 || fraction.size > DECIMAL_MOST_SCALE ||
        !append_digits(whole, &units) || !append_digits(fraction, &units))
        return false;
    *value = (struct decimal){negative ? -units : units, (int)fraction.size};
    *cursor = rest;
    return true;
}

bool lex_scientific(struct span *cursor, struct decimal *value)
{
    struct span rest = *cursor;
    int64_t exponent;

    if (!lex_decimal(&rest, ".", value))
        return false;
    if (lex_char(&rest, 'e') || lex_char(&rest, 'E')) {
        lex_char(&rest, '+');
        if (!lex_integer(&rest, &exponent) || count_magnitude(exponent) > DECIMAL_MOST_SCALE ||
            !decimal_shift(value, (int)exponent))
            return false;
    }
    *cursor = rest;
    return true;
}

bool lex_hex(struct span *cursor, uint64_t *value)
{
    uint64_t sum = 0;
    size_t size = 0;

    for (int digit; size < cursor->size && (digit = hex_digit_value(cursor->data[size])) >= 0;) {
        if (sum >> 60)
            return false;
        sum = sum << 4 | (uint64_t)digit;
        size++;
    }
    if (size == 0)
        return false;
    lex_take(cursor, size);
    *value = sum;
    return true;
}

bool lex_address(struct span *cursor, uint64_t *value)
{
    struct span rest = *cursor;

    if (!lex_literal(&rest, "0x") || !lex_hex(&rest, value))
        return false;
    *cursor = rest;
    return true;
}

struct span lex_word(struct span *cursor)
{
    size_t size = 0;

    lex_take(cursor, span_leading_spaces(*cursor));
    lex_blanks(cursor);
    while (size < cursor->size && !is_blank(cursor->data[size]))
        size++;
    return lex_take(cursor, size);
}

bool lex_keywords(struct span *cursor, const char *words)
{
    struct span rest = *cursor;

    lex_blanks(&rest);
    for (; *words; words++)
        if (*words == ' ' ? lex_blanks(&rest) == 0 : !lex_char(&rest, *words))
            return false;
    *cursor = rest;
    return true;
}

struct span lex_run(struct span *cursor, const char *set)
{
    size_t size = 0;

    while (size < cursor->size && cursor->data[size] && strchr(set, cursor->data[size])) {
        const char byte = cursor->data[size];

        while (size < cursor->size && cursor->data[size] == byte) /* rules and padding */
            size++;
    }
    return lex_take(cursor, size);
}

struct span lex_until(struct span *cursor, char separator)
{
    const char *found = span_find_byte(*cursor, separator);
    const struct span before =
        lex_take(cursor, found ? (size_t)(found - cursor->data) : cursor->size);

    lex_char(cursor, separator);
    return before;
}

bool lex_line(struct span *cursor, struct span *line)
{
    if (cursor->size == 0)
        return false;
    *line = lex_until(cursor, '\n');
    if (span_ends(*line, "\r"))
        line->size--;
    return true;
}

bool is_one_of(struct span word, const char *words)
{
    for (struct span rest = span_of(words); rest.size;)
        if (span_equal(lex_word(&rest), word))
            return true;
    return false;
}
