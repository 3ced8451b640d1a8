#include "cg-sort/raw/scan.h"

#include "base/limits.h"
#include "base/window.h"
#include "base/word.h"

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

/* Moves each of the marks to the end of the run that it is in: the addition carries it there. */
static inline uint64_t pass_over(uint64_t marks, uint64_t run)
{
    return (marks + run) & ~run;
}

/*
 * Callgrind's usual line is short, has one count, and a shape that no branch predictor guesses. So
 * all that fit into a window are checked at once. Returns how many were taken before the first
 * that is left to scan_line.
 */
static inline size_t scan_short_lines(struct span *lines, size_t positions, int64_t *sum)
{
    const char *const window = lines->data;
    const struct {
        uint64_t newlines, spaces, digits, signs, stars;
    } is = {window_places(window, '\n'), window_places(window, ' '), window_range(window, '0', '9'),
            window_places(window, '+') | window_places(window, '-'), window_places(window, '*')};
    const uint64_t gaps = is.spaces | is.newlines;
    const uint64_t firsts = gaps << 1 | 1, lasts = gaps >> 1; /* of each field */
    uint64_t faults = ~(gaps | is.digits | is.signs | is.stars) | (firsts & is.spaces) |
                      (is.signs & (~firsts | lasts)) | (is.stars & ~(firsts & lasts));
    uint64_t starts = is.newlines << 1 | 1, long_runs = is.digits;
    size_t count = 0;

    while (positions--) {
        starts = pass_over(starts, ~gaps);
        faults |= starts & is.newlines;
        starts = (starts & is.spaces) << 1;
    }
    for (int length = 1; length < WORD_SIZE; length *= 2)
        long_runs &= long_runs >> length;
    faults |= (pass_over(starts, is.digits) & ~is.newlines) | (starts & long_runs);
    faults |= lines->size < WINDOW_SIZE ? (uint64_t)1 << lines->size : 0;

    const uint64_t all_ends = is.newlines & (faults - 1) & ~faults;

    for (uint64_t ends = all_ends; ends; ends &= ends - 1, starts &= starts - 1, count++)
        *sum += word_digits_value(word_load(window + __builtin_ctzll(starts)),
                                  __builtin_ctzll(ends) - __builtin_ctzll(starts));
    if (all_ends)
        lex_take(lines, (size_t)(WINDOW_SIZE - __builtin_clzll(all_ends)));
    return count;
}

const char *scan_cost(const char *line, size_t positions, size_t width, int64_t *counts)
{
    size_t taken = 0;
    const char *next = scan_line(line, positions, width, counts, &taken);

    while (taken < width)
        counts[taken++] = 0;
    return next;
}

/* Takes one line of any usual kind. No view shows anything of a jump. */
static inline bool scan_any_line(struct span *lines, size_t positions, size_t width, int64_t *sums)
{
    int64_t counts[LIMIT_EVENTS];
    size_t taken = 0;
    const char *next = span_starts(*lines, "jcnd=") || span_starts(*lines, "jump=")
                           ? span_find_byte(*lines, '\n') + 1
                           : scan_line(lines->data, positions, width, counts, &taken);

    if (!next)
        return false;
    for (size_t i = 0; i < taken; i++)
        sums[i] += counts[i];
    *lines = span_between(next, span_end(*lines));
    return true;
}

static size_t scan_run(struct span *lines, uint64_t mode, int64_t *sums)
{
    const size_t positions = mode >> 32, width = (uint32_t)mode;
    struct span rest = *lines;
    int64_t first_sum = 0;
    size_t count = 0;

    memset(sums, 0, width * sizeof *sums);
    for (size_t taken = 1; taken && rest.size && count < MOST_LINES; count += taken) {
        taken = width == 1 && !is_letter(rest.data[0])
                    ? scan_short_lines(&rest, positions, &first_sum)
                    : 0;
        if (!taken)
            taken = scan_any_line(&rest, positions, width, sums);
    }
    sums[0] += first_sum;
    *lines = rest;
    return count;
}

/* Among the findings, its sums follow it. */
struct cost_run {
    struct span lines;
    size_t line_count;
};

static size_t sums_size(uint64_t mode)
{
    return (uint32_t)mode * sizeof(int64_t);
}

void scan_ahead(struct span lines, uint64_t mode, struct buffer *findings)
{
    int64_t sums[LIMIT_EVENTS];

    for (struct span line = {0}; lines.size; lex_line(&lines, &line)) {
        if (!starts_cost(lines.data[0]) || span_starts(line, "calls="))
            continue;

        struct cost_run run = {.lines = lines};

        run.line_count = scan_run(&lines, mode, sums);
        run.lines.size -= lines.size;
        put_bytes(findings, &run, sizeof run);
        put_bytes(findings, sums, sums_size(mode));
    }
}

size_t scan_costs(struct piece *piece, uint64_t mode, int64_t *sums)
{
    for (struct cost_run run; piece->findings.size && piece->mode == mode;) {
        memcpy(&run, piece->findings.data, sizeof run);
        if (run.lines.data > piece->lines.data)
            break;

        const struct span found = lex_take(&piece->findings, sizeof run + sums_size(mode));

        if (run.lines.data == piece->lines.data) {
            memcpy(sums, found.data + sizeof run, sums_size(mode));
            lex_take(&piece->lines, run.lines.size);
            return run.line_count;
        }
    }
    return scan_run(&piece->lines, mode, sums);
}
