/* The one cost that is exported. Its amounts are whole numbers of 10^-scale. */
#ifndef PROF_EXPORT_MEASURE_H
#define PROF_EXPORT_MEASURE_H

#include "base/buffer.h"
#include "base/decimal.h"

struct measure {
    const char *name; /* the column's, less "self_" */
    int scale;
};

/* The same measure for a format that takes only whole numbers: 0.25 s is 250 ms. */
struct whole_measure {
    char *name;       /* the caller frees it */
    const char *unit; /* as pprof and speedscope spell it; NULL for counts */
    int64_t factor;   /* amounts are multiplied by this */
};

/* `largest` is multiplied too, to see whether it overflows. */
struct whole_measure measure_as_whole(struct measure measure, int64_t largest);

/* For people: 1,234.50 */
void put_amount(struct buffer *out, struct measure measure, int64_t amount);

/* The same, with its share: 1,234.50 (12.35%) */
void put_amount_and_share(struct buffer *out, struct measure measure, int64_t amount,
                          int64_t total);

/* As with floating point, an overflow gives a harmless result and is remembered. */
void amount_overflow(int64_t *amount);
void amount_add(int64_t *sum, int64_t addend);
void amount_multiply(int64_t *amount, int64_t factor);

/* False, after a message, if any amount has overflowed since the last call. */
bool amounts_have_fit(void);

#endif
