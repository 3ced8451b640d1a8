/*
 * The lexer. A cursor is the span of what is left of a line. Each function takes one thing off its
 * front; those that return bool leave the cursor alone when they return false. Nothing is copied,
 * and blanks (spaces and tabs) are skipped only where stated.
 */
#ifndef TEXT_LEX_H
#define TEXT_LEX_H

#include "base/decimal.h"
#include "base/span.h"

/* Sets for lex_run. */
#define DIGITS "0123456789"
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

/* 0 to 15, or -1. A table, because digits and letters alternate at random. */
static inline int hex_digit_value(char byte)
{
    static const signed char values_plus_one[256] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};

    return values_plus_one[(unsigned char)byte] - 1;
}

/* The next byte, not taken; NUL at the end. */
static inline char lex_peek(struct span cursor)
{
    return (char)(cursor.size ? cursor.data[0] : '\0');
}

/* Takes `size` bytes, which must exist. */
static inline struct span lex_take(struct span *cursor, size_t size)
{
    const struct span taken = {cursor->data, size};

    *cursor = span_drop(*cursor, size);
    return taken;
}

/* Returns how many there were. */
static inline size_t lex_blanks(struct span *cursor)
{
    size_t size = 0;

    while (size < cursor->size && is_blank(cursor->data[size]))
        size++;
    return lex_take(cursor, size).size;
}

static inline bool lex_char(struct span *cursor, char byte)
{
    if (cursor->size == 0 || cursor->data[0] != byte)
        return false;
    lex_take(cursor, 1);
    return true;
}

static inline bool lex_literal(struct span *cursor, const char *text)
{
    if (!span_starts(*cursor, text))
        return false;
    lex_take(cursor, strlen(text));
    return true;
}

/* Decimal digits. False also beyond signed 64 bits: then a digit is still next. */
static inline bool lex_count(struct span *cursor, int64_t *count)
{
    enum { SAFE_DIGITS = 18 };
    uint64_t value = 0;
    size_t size = 0;

    for (; size < cursor->size && is_digit(cursor->data[size]); size++) {
        if (size >= SAFE_DIGITS && value > INT64_MAX / 10)
            return false;
        value = value * 10 + (uint64_t)(cursor->data[size] - '0');
    }
    if (size == 0 || value > INT64_MAX)
        return false;
    lex_take(cursor, size);
    *count = (int64_t)value;
    return true;
}

/* A count with an optional minus sign. */
bool lex_integer(struct span *cursor, int64_t *value);

/* An integer that may have thousands commas: -1,234,567. */
bool lex_grouped(struct span *cursor, int64_t *value);

/* -12, 12.50 or .83, where `marks` are the bytes that may stand for the point: "." or ".,". */
bool lex_decimal(struct span *cursor, const char *marks, struct decimal *value);

/* A decimal with a point and an optional exponent: 1.5e-05. */
bool lex_scientific(struct span *cursor, struct decimal *value);

/* Hex digits of either case, up to 64 bits; an address has 0x before them. */
bool lex_hex(struct span *cursor, uint64_t *value);
bool lex_address(struct span *cursor, uint64_t *value);

/* Skips blanks, then takes all up to the next blank. Empty at the end. */
struct span lex_word(struct span *cursor);

/* Skips blanks, then takes `words`, in which each space stands for any run of blanks. */
bool lex_keywords(struct span *cursor, const char *words);

/* Takes the longest run of bytes that are in `set`. */
struct span lex_run(struct span *cursor, const char *set);

/* Takes all up to `separator` or the end, and the separator; returns what came before it. */
struct span lex_until(struct span *cursor, char separator);

/* Takes one line of a longer text, without its LF or CRLF. False at the end. */
bool lex_line(struct span *cursor, struct span *line);

/* Whether `word` is one of `words`, separated by spaces. */
bool is_one_of(struct span word, const char *words);

#endif
