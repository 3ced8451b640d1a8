/* Rows of exact sums. Most are small and take four bytes; the large ones are kept aside. */
#ifndef TABLE_SUMS_H
#define TABLE_SUMS_H

#include "table/cell.h"

/* A small sum is its units times SUM_FORMS, plus 1, plus its scale. */
enum { SUM_FORMS = 32, MOST_SMALL_SUM = INT32_MAX / SUM_FORMS };

/* Starts zeroed. */
struct sums {
    int32_t *items; /* 0 if empty; a large one's place aside, from 1, times SUM_FORMS */
    size_t width;   /* up to the last column that has been added to; the others take no room */
    size_t row_count, capacity;
    struct decimal *large; /* one that was cleared keeps its place, with a scale of UNKNOWN */
    size_t large_count, large_capacity;
};

/* The new sums are empty. */
void sums_add_row(struct sums *sums);
void sums_clear_row(struct sums *sums, size_t row);
void sums_insert_column(struct sums *sums, size_t place);

/* Empty if nothing has been added to it. */
static inline struct cell sums_get(const struct sums *sums, size_t row, size_t column)
{
    const int32_t sum = column < sums->width ? sums->items[row * sums->width + column] : 0;
    const int32_t form = sum & (SUM_FORMS - 1), units = (sum - form) / SUM_FORMS;

    if (form)
        return cell_decimal((struct decimal){units, form - 1});
    return units && sums->large[units - 1].scale != UNKNOWN ? cell_decimal(sums->large[units - 1])
                                                            : cell_empty();
}

/* Each is false if a sum overflows. */
bool sums_negate(struct sums *sums);
bool sums_add_slowly(struct sums *sums, size_t row, size_t column, struct decimal addend);

static inline bool sums_add(struct sums *sums, size_t row, size_t column, struct decimal addend)
{
    if (column >= sums->width)
        return sums_add_slowly(sums, row, column, addend);

    int32_t *sum = &sums->items[row * sums->width + column];
    const int32_t form = *sum & (SUM_FORMS - 1);
    int64_t units = (*sum - form) / SUM_FORMS;

    if (!form && units && sums->large[units - 1].scale == addend.scale)
        return count_add(&sums->large[units - 1].units, addend.units);
    if (form != addend.scale + 1 || !count_add(&units, addend.units) ||
        count_magnitude(units) > MOST_SMALL_SUM)
        return sums_add_slowly(sums, row, column, addend);
    *sum = (int32_t)units * SUM_FORMS + form;
    return true;
}

void sums_free(struct sums *sums);

#endif
