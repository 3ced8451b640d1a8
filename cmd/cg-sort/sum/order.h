/* The order of a group's rows. */
#ifndef CG_SORT_SUM_ORDER_H
#define CG_SORT_SUM_ORDER_H

#include "table/group.h"

/* Some of a header's columns. The owner frees `items`. */
struct column_list {
    size_t *items;
    size_t count, capacity;
};

/*
 * Sorts row numbers by the keys, of which there is at least one: costs by falling magnitude, labels
 * rising, with the numbers in them by value. Ties go by all labels, bytewise. Only the first `top`
 * mean anything afterwards.
 */
void order_rows(const struct group *group, const struct column_list *keys, uint32_t *rows,
                size_t count, uint64_t top);

#endif
