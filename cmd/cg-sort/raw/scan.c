#include "cg-sort/raw/scan.h"

#include "base/limits.h"
#include "text/lex.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* So many counts of so many digits still fit in 63 bits. */
enum { MOST_DIGITS = 12, MOST_LINES = 1 << 20 };

/* NULL if no position is there. */
static inline const char *skip_position(const char *at)
{
    if (*at == '*')
        return at + 1;
    at += *at == '+' || *at == '-';
    if (at[0] == '0' && at[1] == 'x' && hex_digit_value(at[2]) >= 0) {
        for (at += 3; hex_digit_value(*at) >= 0;)
            at++;
        return at;
    }
    if (!is_digit(*at))
        return NULL;
    while (is_digit(*at))
        at++;
    return at;
}

/* Most of Cachegrind's counts are one digit. This takes four such at once. */
static inline bool take_four_digits(const char *at, int64_t *counts)
{
    uint64_t word, zeros, kinds, room;

    memcpy(&word, at, sizeof word);
    memcpy(&zeros, " 0 0 0 0", sizeof zeros);
    memcpy(&kinds, "\xff\xf0\xff\xf0\xff\xf0\xff\xf0", sizeof kinds);
    memcpy(&room, "\0\6\0\6\0\6\0\6", sizeof room); /* between '9' and the end of its sixteen */
    if (((word ^ zeros) | ((word + room) ^ zeros)) & kinds || is_digit(at[sizeof word]))
        return false;
    for (size_t i = 0; i < 4; i++)
        counts[i] = at[2 * i + 1] - '0';
    return true;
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
        if (*taken + 4 <= width && take_four_digits(at, &counts[*taken])) {
            at += 8;
            *taken += 4;
            continue;
        }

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

#ifdef __SSE2__
static inline unsigned places_of(__m128i bytes, char byte)
{
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte)));
}

/* One to eight digits, without a branch. */
static inline int64_t value_of(const char *digits, unsigned count)
{
    uint64_t word;

    memcpy(&word, digits, sizeof word);
    word = (word << (64 - 8 * count)) & 0x0f0f0f0f0f0f0f0fU;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    return (int64_t)((word * 10000 + (word >> 32)) & 0xffffffffU);
}

/*
 * Callgrind's usual line is short, has one count, and a shape that no branch predictor guesses. So
 * it is checked all at once, with a bit for each byte. NULL leaves the line to scan_line.
 */
static inline const char *scan_short_line(const char *at, size_t positions, int64_t *sum)
{
    const __m128i bytes = _mm_loadu_si128((const void *)at);
    const unsigned size = (unsigned)__builtin_ctz(places_of(bytes, '\n') | 1U << 16);
    const unsigned end = 1U << size, line = end - 1;
    const unsigned spaces = places_of(bytes, ' ') & line, stars = places_of(bytes, '*') & line;
    const unsigned signs = (places_of(bytes, '+') | places_of(bytes, '-')) & line;
    const unsigned digits =
        places_of(_mm_subs_epu8(_mm_sub_epi8(bytes, _mm_set1_epi8('0')), _mm_set1_epi8(9)), 0) &
        line;
    const unsigned firsts = spaces << 1 | 1, lasts = (spaces | end) >> 1; /* of each field */
    unsigned before_count = spaces;

    while (--positions)
        before_count &= before_count - 1;

    const unsigned start = (unsigned)__builtin_ctz(before_count | end) + 1;

    if ((line ^ (spaces | stars | signs | digits)) | (firsts & (spaces | end)) |
        (signs & (~firsts | lasts)) | (stars & ~(firsts & lasts)) | (line ^ digits) >> start |
        (size - start > 8) | size >> 4)
        return NULL;
    *sum += value_of(at + start, size - start);
    return at + size + 1;
}
#else
static inline const char *scan_short_line(const char *at, size_t positions, int64_t *sum)
{
    (void)at, (void)positions, (void)sum;
    return NULL;
}
#endif

const char *scan_cost(const char *line, size_t positions, size_t width, int64_t *counts)
{
    size_t taken = 0;
    const char *next = scan_line(line, positions, width, counts, &taken);

    while (taken < width)
        counts[taken++] = 0;
    return next;
}

size_t scan_costs(struct span *lines, size_t positions, size_t width, int64_t *sums)
{
    const char *at = lines->data, *const end = span_end(*lines);
    int64_t first_sum = 0;
    size_t line_count = 0;

    for (const char *next; at < end && line_count < MOST_LINES; line_count++, at = next) {
        int64_t counts[LIMIT_EVENTS];
        size_t taken = 0;

        if (width == 1 && (next = scan_short_line(at, positions, &first_sum)))
            continue;
        if (!(next = scan_line(at, positions, width, counts, &taken)))
            break;
        for (size_t i = 0; i < taken; i++)
            sums[i] += counts[i];
    }
    sums[0] += first_sum;
    *lines = span_between(at, end);
    return line_count;
}
