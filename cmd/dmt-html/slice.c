#include "dmt-html/slice.h"

#include "base/diag.h"
#include "base/limits.h"

void slice_add_row(struct slice *slice, uint32_t row)
{
    RESERVE(slice->rows, slice->capacity, slice->count + 1);
    slice->rows[slice->count++] = row;
}

static bool has_one_snapshot(const struct slice *slice)
{
    return slice_is_constant(slice, table_column(slice->table, "snapshot"));
}

/* What the table is, as far as it has all that the page's section for that needs. */
enum table_kind slice_kind(const struct slice *slice)
{
    static const char *const needs[TABLE_KIND_COUNT] = {
        [TABLE_META] = "",
        [TABLE_DIFF] = "",
        [TABLE_SNAPSHOTS] = "",
        [TABLE_HISTORY] = "",
        [TABLE_FILTERS] = "wait_us exec_us during_us tid",
        [TABLE_STACKS] = "",
        [TABLE_CALLS] = "calls",
        [TABLE_INSTRUCTIONS] = "instruction",
        [TABLE_FUNCTIONS] = "",
        [TABLE_THREADS] = "self_us tid",
    };
    const struct stored_table *table = slice->table;
    const enum table_kind kind = table_kind(&table->header);

    if (!needs[kind] || !table_has(table, needs[kind]))
        return TABLE_OTHER;
    if (kind == TABLE_FUNCTIONS &&
        (table_has(table, "thread") || table_has(table, "tid") || table_has(table, "part")))
        return TABLE_OTHER;
    if (kind == TABLE_FUNCTIONS && table_column(table, "self_bytes") == 0 &&
        !has_one_snapshot(slice))
        return TABLE_HISTORY;
    return kind <= TABLE_FILTERS || kind == TABLE_CALLS || slice_adds_up(slice) ? kind
                                                                                : TABLE_OTHER;
}

static bool is_same(const struct stored_table *table, uint32_t row, uint32_t other, int column)
{
    const uint32_t id = table_id(table, row, column);

    if (id != NO_ID)
        return id == table_id(table, other, column);

    const struct cell a = table_cell(table, row, column), b = table_cell(table, other, column);

    return cell_compare(&a, &b) == 0;
}

bool slice_is_constant(const struct slice *slice, int column)
{
    for (size_t i = 1; i < slice->count && column != NO_COLUMN; i++)
        if (!is_same(slice->table, slice->rows[0], slice->rows[i], column))
            return false;
    return true;
}

bool slice_is_blank(const struct slice *slice, int column)
{
    for (size_t i = 0; i < slice->count; i++)
        if (table_cell(slice->table, slice->rows[i], column).kind != CELL_EMPTY)
            return false;
    return true;
}

bool slice_adds_up(const struct slice *slice)
{
    const struct stored_table *table = slice->table;

    if (table->header.columns[0].role != ROLE_COST || table_rows_overlap(&table->header) ||
        !has_one_snapshot(slice))
        return false;
    for (size_t i = 0; i < slice->count; i++) {
        const struct cell cost = table_cell(table, slice->rows[i], 0);

        if (cell_number(&cost).units < 0)
            return false;
    }
    return true;
}

struct cell slice_sum(const struct slice *slice, int column)
{
    struct cell sum = cell_count(0);

    for (size_t i = 0; i < slice->count; i++)
        sum_add(&sum, table_cell(slice->table, slice->rows[i], column));
    return sum;
}

void slice_rank(struct slice *slice)
{
    struct ranked *order = ecalloc(slice->count, sizeof *order);

    for (size_t i = 0; i < slice->count; i++) {
        const struct cell cost = table_cell(slice->table, slice->rows[i], 0);

        order[i] = (struct ranked){cell_number(&cost), slice->rows[i]};
    }
    rank(order, slice->count);
    for (size_t i = 0; i < slice->count; i++)
        slice->rows[i] = order[i].index;
    free(order);
}

void sum_add(struct cell *sum, struct cell addend)
{
    if (sum->kind == CELL_NUMBER && !decimal_add(&sum->number, cell_number(&addend))) {
        if (diag_status() != STATUS_FAILED)
            diag_error(BEYOND_COUNT_LIMIT);
        *sum = cell_empty();
    }
}

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    const int order = decimal_compare(b->cost, a->cost);

    return order ? order : (a->index > b->index) - (a->index < b->index);
}

void rank(struct ranked *items, size_t count)
{
    if (count)
        qsort(items, count, sizeof *items, compare_ranked);
}
