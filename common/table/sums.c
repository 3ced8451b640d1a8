#include "table/sums.h"

#include "base/memory.h"

_Static_assert(DECIMAL_MOST_SCALE + 1 < SUM_FORMS, "every scale has a form");

void sums_add_row(struct sums *sums)
{
    const size_t start = sums->row_count++ * sums->width;

    RESERVE(sums->items, sums->capacity, start + sums->width + 1);
    memset(&sums->items[start], 0, sums->width * sizeof *sums->items);
}

void sums_clear_row(struct sums *sums, size_t row)
{
    for (int32_t *sum = &sums->items[row * sums->width], *end = sum + sums->width; sum < end; sum++)
        if (*sum && *sum % SUM_FORMS == 0)
            sums->large[*sum / SUM_FORMS - 1] = (struct decimal){0, UNKNOWN};
        else
            *sum = 0;
}

static void widen(struct sums *sums, size_t place, size_t count)
{
    size_t from = sums->row_count * sums->width;

    sums->width += count;
    RESERVE(sums->items, sums->capacity, sums->row_count * sums->width);
    for (size_t to = sums->row_count * sums->width; to-- > 0;) {
        const size_t column = to % sums->width;

        sums->items[to] = column >= place && column < place + count ? 0 : sums->items[--from];
    }
}

void sums_insert_column(struct sums *sums, size_t place)
{
    if (place < sums->width)
        widen(sums, place, 1);
}

bool sums_add_slowly(struct sums *sums, size_t row, size_t column, struct decimal addend)
{
    if (column >= sums->width)
        widen(sums, sums->width, column + 1 - sums->width);

    int32_t *sum = &sums->items[row * sums->width + column];
    const struct cell old = sums_get(sums, row, column);
    struct decimal value = old.kind == CELL_EMPTY ? (struct decimal){0, addend.scale} : old.number;

    if (!decimal_add(&value, addend))
        return false;
    if (*sum && *sum % SUM_FORMS == 0) {
        sums->large[*sum / SUM_FORMS - 1] = value;
    } else if (count_magnitude(value.units) <= MOST_SMALL_SUM) {
        *sum = (int32_t)value.units * SUM_FORMS + 1 + value.scale;
    } else {
        memory_checked(sums->large_count < MOST_SMALL_SUM ? sums : NULL);
        RESERVE(sums->large, sums->large_capacity, sums->large_count + 1);
        sums->large[sums->large_count++] = value;
        *sum = (int32_t)sums->large_count * SUM_FORMS;
    }
    return true;
}

bool sums_negate(struct sums *sums)
{
    for (size_t i = 0; i < sums->row_count * sums->width; i++) {
        const int32_t form = sums->items[i] & (SUM_FORMS - 1);

        if (form)
            sums->items[i] = form - (sums->items[i] - form);
    }
    for (size_t i = 0; i < sums->large_count; i++)
        if (__builtin_sub_overflow(0, sums->large[i].units, &sums->large[i].units))
            return false;
    return true;
}

void sums_free(struct sums *sums)
{
    free(sums->items);
    free(sums->large);
}
