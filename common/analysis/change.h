/* A cost before and after. */
#ifndef ANALYSIS_CHANGE_H
#define ANALYSIS_CHANGE_H

#include "table/cell.h"

/* Each is a number, or empty where it is unknown. The numbers have the same decimals. */
struct change {
    struct cell old, new, delta;
};

/* False if the difference overflows. */
bool change_between(struct change *change, struct cell old, struct cell new);

/* Whether the cost differs; or may, as one side does not know it and the other has some. */
static inline bool is_change(const struct change *change)
{
    return change->delta.kind == CELL_NUMBER
               ? change->delta.number.units != 0
               : cell_number(&change->old).units || cell_number(&change->new).units;
}

/* Of the old cost's magnitude; empty if that is 0. */
struct cell change_percent(const struct change *change);

/* For people: +1,234 (+5.67%), or +1,234 (new) */
void put_change(struct buffer *out, const struct change *change);

/* A row's labels for a message. Long ones keep their end, where a stack says most. */
void put_labels(struct buffer *out, const struct cell *labels, size_t count);

/* Multiplies by `to` / `from` (not 0), rounding to the longer decimals. False on overflow. */
bool rescale(struct decimal *value, struct decimal from, struct decimal to);

/* Whether `part` is more than `percent` of the magnitude of `whole`, which has its decimals. */
bool exceeds_percent(struct decimal part, struct decimal whole, struct decimal percent);

#endif
