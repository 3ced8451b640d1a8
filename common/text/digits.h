/*
 * Digits made a word at a time, without a branch for each. Both functions may write up to
 * DIGITS_ROOM bytes, and return the end of those that count.
 */
#ifndef TEXT_DIGITS_H
#define TEXT_DIGITS_H

#include "base/word.h"

enum { DIGITS_ROOM = 3 * WORD_SIZE };

/* One digit's value in each byte, from a number below 10^8: halves, then quarters, then digits. */
static inline uint64_t spread_decimal(uint64_t value)
{
    uint64_t word = value / 10000 | value % 10000 << 32;
    uint64_t high = (word * 10486 >> 20) & 0x0000007f0000007fU; /* each half / 100 */

    word = high | (word - high * 100) << 16;
    high = (word * 103 >> 10) & 0x000f000f000f000fU; /* each quarter / 10 */
    return high | (word - high * 10) << 8;
}

static inline uint64_t spread_hex(uint64_t value)
{
    uint64_t word = value >> 16 | (value & 0xffff) << 32;

    word = (word >> 8 | word << 16) & 0x00ff00ff00ff00ffU;
    return (word >> 4 | word << 8) & EACH_BYTE(0x0f);
}

static inline char *write_spread(char *to, uint64_t digits)
{
    const uint64_t letters = (digits + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);

    word_store(to, digits + EACH_BYTE('0') + letters * ('a' - '9' - 1));
    return to + WORD_SIZE;
}

/* Without leading zeros, but for the last digit. */
static inline char *write_leading(char *to, uint64_t digits)
{
    const unsigned zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;

    return write_spread(to, digits >> 8 * zeros) - zeros;
}

static inline char *write_count(char *to, uint64_t value)
{
    const uint64_t group = 100000000;

    if (value < 100) {
        to[0] = (char)('0' + value / 10);
        to[value >= 10] = (char)('0' + value % 10);
        return to + 1 + (value >= 10);
    }
    if (value < group)
        return write_leading(to, spread_decimal(value));
    if (value < group * group) {
        to = write_leading(to, spread_decimal(value / group));
    } else {
        to = write_leading(to, spread_decimal(value / group / group));
        to = write_spread(to, spread_decimal(value / group % group));
    }
    return write_spread(to, spread_decimal(value % group));
}

static inline char *write_address(char *to, uint64_t address)
{
    *to++ = '0';
    *to++ = 'x';
    if (address <= UINT32_MAX)
        return write_leading(to, spread_hex(address));
    return write_spread(write_leading(to, spread_hex(address >> 32)),
                        spread_hex(address & UINT32_MAX));
}

#endif
