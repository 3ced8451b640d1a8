#include "dmt-html/slice.h"

#include "base/diag.h"
#include "base/limits.h"
#include "text/lex.h"

void slice_add_row(struct slice *slice, uint32_t row)
{
    RESERVE(slice->rows, slice->capacity, slice->count + 1);
    slice->rows[slice->count++] = row;
}

static bool has_any(const struct stored_table *table, const char *names)
{
    for (struct span rest = span_of(names); rest.size;)
        if (header_find(&table->header, lex_word(&rest)) != NO_COLUMN)
            return true;
    return false;
}

static bool starts_with(const struct stored_table *table, const char *column)
{
    return strcmp(table->header.columns[0].name, column) == 0;
}

static bool has_one_snapshot(const struct slice *slice)
{
    return slice_is_constant(slice, table_column(slice->table, "snapshot"));
}

static bool holds_functions(const struct stored_table *table)
{
    return table_has(table, "function") &&
           !has_any(table, "line address start_address region thread tid part");
}

enum kind slice_kind(const struct slice *slice)
{
    const struct stored_table *table = slice->table;

    if (starts_with(table, "key") && table_has(table, "value"))
        return KIND_META;
    if (starts_with(table, "delta") && table_has(table, "old new"))
        return KIND_DIFF;
    if (starts_with(table, "total_bytes") && table_has(table, "time snapshot"))
        return KIND_SNAPSHOTS;
    if (table_has(table, "wait_us exec_us during_us filter tid thread"))
        return KIND_FILTERS;
    if (table_has(table, "calls caller callee"))
        return KIND_CALLS;
    if (starts_with(table, "self_bytes") && holds_functions(table) &&
        (table->is_background || !has_one_snapshot(slice)))
        return KIND_HISTORY;
    if (!slice_adds_up(slice))
        return KIND_PLAIN;
    if (table_has(table, "stack"))
        return KIND_STACKS;
    if (table_has(table, "address instruction"))
        return KIND_INSTRUCTIONS;
    if (starts_with(table, "self_us") && table_has(table, "tid thread") &&
        !table_has(table, "function"))
        return KIND_THREADS;
    return holds_functions(table) ? KIND_FUNCTIONS : KIND_PLAIN;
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

    /* A tree's levels, a graph's whole cycles and a trace's filters overlap. */
    if (table->header.columns[0].role != ROLE_COST || has_any(table, "depth index filter") ||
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
