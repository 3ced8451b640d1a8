#include "scan.h"

#include "base/limits.h"
#include "text/lex.h"

/* So many counts of so many digits still fit in 63 bits. */
enum { MOST_DIGITS = 12, MOST_LINES = 1 << 20 };

static inline const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* NULL if no position is there. */
static inline const char *skip_position(const char *at)
{
    if (*at == '*')
        return at + 1;
    at += *at == '+' || *at == '-';
    if (!is_digit(*at))
        return NULL;
    at = skip_digits(at + 1);
    if (*at == 'x' && at[-1] == '0' && hex_digit_value(at[1]) >= 0)
        for (at += 2; hex_digit_value(*at) >= 0;)
            at++;
    return at;
}

/* Returns the next line, or NULL. Either way, `*taken` counts were stored. */
static inline const char *scan_line(const char *at, size_t positions, size_t width, int64_t *counts,
                                    size_t *taken)
{
    for (at = skip_position(at); at && --positions;)
        at = *at == ' ' ? skip_position(at + 1) : NULL;
    if (!at)
        return NULL;
    while (at[0] == ' ' && is_digit(at[1]) && *taken < width) {
        const char *start = ++at;
        uint64_t count = 0;

        do
            count = count * 10 + (uint64_t)(*at++ - '0');
        while (is_digit(*at));
        if (at - start > MOST_DIGITS)
            return NULL;
        counts[(*taken)++] = (int64_t)count;
    }
    if (*at == '\n')
        return at + 1;
    at += *at == ' ';
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

size_t scan_costs(struct span *lines, size_t positions, size_t width, int64_t *sums)
{
    const char *at = lines->data, *const end = span_end(*lines);
    size_t line_count = 0;

    for (; at < end && line_count < MOST_LINES; line_count++) {
        int64_t counts[LIMIT_EVENTS];
        size_t taken = 0;
        const char *next = scan_line(at, positions, width, counts, &taken);

        if (!next)
            break;
        for (size_t i = 0; i < taken; i++)
            sums[i] += counts[i];
        at = next;
    }
    *lines = span_between(at, end);
    return line_count;
}
