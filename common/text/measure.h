/* A cost's name and unit, both of which are in its column's name; and its amounts as text. */
#ifndef TEXT_MEASURE_H
#define TEXT_MEASURE_H

#include "base/buffer.h"
#include "base/decimal.h"

/* "us" for "self_us"; any other name as it is. */
const char *cost_name(const char *column);

/* Whether two columns hold one cost, as self_us and incl_us do. */
bool is_same_cost(const char *column, const char *other);

/* Whether the column holds bytes or times. If so, put_scaled rounds one and returns its unit. */
bool has_unit(const char *column);
const char *put_scaled(struct buffer *out, struct decimal cost, const char *column);

/* What follows a number from this column: " µs" for self_us, "% cycles" for cycles_pct. */
void put_unit(struct buffer *out, const char *column);

/* A cost rounded for people, with its unit: "1.25 MiB". */
void put_rounded(struct buffer *out, struct decimal cost, const char *column);

/* One cost, whose amounts are whole numbers of 10^-scale. */
struct measure {
    const char *name; /* as cost_name gives it */
    int scale;
};

/* 1,234.50, and the same with its share: 1,234.50 (12.35%) */
void put_amount(struct buffer *out, struct measure measure, int64_t amount);
void put_amount_and_share(struct buffer *out, struct measure measure, int64_t amount,
                          int64_t total);

/* The same measure for a format that takes only whole numbers: 0.25 s is 250 ms. */
struct whole_measure {
    char *name;       /* the caller frees it */
    const char *unit; /* as pprof and speedscope spell it; NULL for counts */
    int64_t factor;   /* amounts are multiplied by this */
};

struct whole_measure measure_as_whole(struct measure measure);

#endif
