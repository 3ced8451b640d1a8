/* Eight bytes at a time, in plain C. The first byte in memory is always a word's lowest. */
#ifndef BASE_WORD_H
#define BASE_WORD_H

#include <stdint.h>
#include <string.h>

enum { WORD_SIZE = sizeof(uint64_t) };

/* 2^64 over the golden ratio: multiplying by it spreads a key over the high bits. */
#define FIBONACCI_HASH 0x9e3779b97f4a7c15U

/* A word with `byte` in every place. */
#define EACH_BYTE(byte) (UINT64_MAX / 255 * (byte))

static inline uint64_t word_in_memory_order(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline uint64_t word_load(const char *from)
{
    uint64_t word;

    memcpy(&word, from, sizeof word);
    return word_in_memory_order(word);
}

static inline void word_store(char *to, uint64_t word)
{
    word = word_in_memory_order(word);
    memcpy(to, &word, sizeof word);
}

/* 1 in each place that holds `byte`, else 0. */
static inline uint64_t word_matches(uint64_t word, unsigned char byte)
{
    word ^= EACH_BYTE(byte);
    return ~(((word & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | word) >> 7 & EACH_BYTE(1);
}

/* How many bytes at its start are digits. */
static inline int word_leading_digits(uint64_t word)
{
    const uint64_t values = word ^ EACH_BYTE('0');
    const uint64_t others = (values | (values + EACH_BYTE(0x7f - 9))) & EACH_BYTE(0x80);

    return others ? __builtin_ctzll(others) / 8 : WORD_SIZE;
}

/* The number in its first `count` bytes, which are digits, and at most seven. */
static inline int64_t word_digits_value(uint64_t word, int count)
{
    word = word << 8 << (56 - 8 * count) & EACH_BYTE(0x0f);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    return (int64_t)((word * 10000 + (word >> 32)) & 0xffffffffU);
}

/* Not 0 if any byte is a control byte, beyond ASCII, or `also`. */
static inline uint64_t word_has_special(uint64_t word, unsigned char also)
{
    return ((word - EACH_BYTE(' ')) | (word + EACH_BYTE(1)) | word |
            ((word ^ EACH_BYTE(also)) - EACH_BYTE(1))) &
           EACH_BYTE(0x80);
}

#endif
