/* Numbers as text, without stdio. A `width` right-aligns with spaces; 0 means none. */
#ifndef TEXT_NUMBER_H
#define TEXT_NUMBER_H

#include "base/buffer.h"
#include "base/decimal.h"

void put_integer(struct buffer *out, int64_t value, size_t width);
void put_decimal(struct buffer *out, struct decimal value, size_t width);

/* With thousands commas. */
void put_grouped(struct buffer *out, int64_t value, size_t width);
void put_grouped_decimal(struct buffer *out, struct decimal value, size_t width);

/* 0x and lower-case digits, without leading zeros. */
void put_address(struct buffer *out, uint64_t address);

/* The same bytes as printf's "%*.*f". */
void put_fixed(struct buffer *out, double value, size_t width, int decimals);

/* As strcmp, but a run of digits counts by its value: run9 comes before run10. */
int compare_naturally(struct span a, struct span b);

#endif
