#include "cg-sort/sum/order.h"

#include "base/memory.h"
#include "table/ranking.h"

enum { LEAST_BATCH = 4096 };

struct sorted_row {
    struct decimal cost; /* the first key's, here so that sorting seldom leaves this array */
    uint32_t row;
    uint32_t place; /* of its labels */
};

struct sorting {
    const struct group *group;
    const struct column_list *keys;
    size_t width, label_count;
    struct cell *labels;
};

static const struct cell *label_of(const struct sorting *sorting, const struct sorted_row *row,
                                   size_t label)
{
    return &sorting->labels[row->place * sorting->label_count + label];
}

static struct decimal cost_of(const struct sorting *sorting, uint32_t row, size_t column)
{
    const struct cell cost =
        column < sorting->width ? group_cost(sorting->group, row, column) : cell_empty();

    return cell_number(&cost);
}

static int compare_by(const struct sorting *sorting, size_t column, const struct sorted_row *a,
                      const struct sorted_row *b)
{
    if (column < sorting->width)
        return decimal_compare_magnitude(cost_of(sorting, b->row, column),
                                         cost_of(sorting, a->row, column));

    return compare_for_sort(label_of(sorting, a, column - sorting->width),
                            label_of(sorting, b, column - sorting->width), ROLE_LABEL);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct sorting *sorting = context;
    const struct sorted_row *a = first, *b = second;
    int order = decimal_compare_magnitude(b->cost, a->cost);

    for (size_t i = sorting->keys->items[0] < sorting->width; !order && i < sorting->keys->count;
         i++)
        order = compare_by(sorting, sorting->keys->items[i], a, b);
    for (size_t i = 0; !order && i < sorting->label_count; i++)
        order = cell_compare(label_of(sorting, a, i), label_of(sorting, b, i));
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static void sort_rows(struct sorting *sorting, uint32_t *rows, size_t count)
{
    struct sorted_row *sorted = ecalloc(count, sizeof *sorted);

    sorting->labels = ecalloc(count * sorting->label_count, sizeof *sorting->labels);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] =
            (struct sorted_row){cost_of(sorting, rows[i], sorting->keys->items[0]), rows[i], i};
        group_labels(sorting->group, rows[i], &sorting->labels[i * sorting->label_count]);
    }
    qsort_r(sorted, count, sizeof *sorted, compare_rows, sorting);
    for (size_t i = 0; i < count; i++)
        rows[i] = sorted[i].row;
    free(sorted);
    free(sorting->labels);
}

static bool is_below(const struct sorting *sorting, uint32_t row, struct decimal least)
{
    return decimal_compare_magnitude(cost_of(sorting, row, sorting->keys->items[0]), least) < 0;
}

/* The best rows so far are sorted with one batch of the others at a time, to spare memory. */
void order_rows(const struct group *group, const struct column_list *keys, uint32_t *rows,
                size_t count, uint64_t top)
{
    const size_t width = group_cost_count(group), wanted = top < count ? (size_t)top : count;
    struct sorting sorting = {group, keys, width, group_header(group)->count - width, NULL};
    struct decimal least = {0};

    for (size_t next = 0, kept = 0; next < count && wanted;) {
        for (; next < count && kept < 2 * wanted + LEAST_BATCH; next++)
            if (!is_below(&sorting, rows[next], least))
                rows[kept++] = rows[next];
        sort_rows(&sorting, rows, kept);
        kept = wanted;
        least = cost_of(&sorting, rows[wanted - 1], keys->items[0]);
    }
}
