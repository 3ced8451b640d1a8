#include "dmt-html/model/sheet.h"

#include "base/diag.h"
#include "base/limits.h"
#include "collections/names.h"
#include "collections/sort.h"

#include <math.h>

struct sheet *sheet_open(const struct header *header)
{
    struct sheet *sheet = emalloc(sizeof *sheet);

    *sheet = (struct sheet){header_copy(header), table_kind(header),
                            .rows = {&sheet->header, .limit = UINT64_MAX}};
    return sheet;
}

void sheet_close(struct sheet *sheet)
{
    ranking_free(&sheet->rows);
    header_free(&sheet->header);
    free(sheet->compared);
    free(sheet);
}

const struct cell *sheet_add(struct sheet *sheet, const struct cell *cells)
{
    ranking_add(&sheet->rows, cells, (struct decimal){0, 0});
    return sheet->rows.rows[sheet->rows.count - 1].cells;
}

void slice_add(struct slice *slice, const struct cell *row)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    RESERVE(slice->rows, slice->capacity, slice->count + 1);
    slice->rows[slice->count++] = row;
}

bool slice_is_constant(const struct slice *slice, int column)
{
    for (size_t i = 1; i < slice->count && column != NO_COLUMN; i++)
        if (cell_compare(&slice->rows[0][column], &slice->rows[i][column]) != 0)
            return false;
    return true;
}

bool slice_is_blank(const struct slice *slice, int column)
{
    for (size_t i = 0; i < slice->count; i++)
        if (cell_at(slice->rows[i], column).kind != CELL_EMPTY)
            return false;
    return true;
}

const struct cell *slice_total_row(const struct slice *slice)
{
    const struct header *header = &slice->sheet->header;
    int label = 0;

    while (label + 1 < (int)header->count && header->columns[label].role != ROLE_LABEL)
        label++;
    for (size_t i = 0; i < slice->count; i++)
        if (span_is(cell_text_at(slice->rows[i], label), ALL_NAME))
            return slice->rows[i];
    return NULL;
}

bool slice_adds_up(const struct slice *slice)
{
    const struct header *header = &slice->sheet->header;

    for (size_t i = 0; i < slice->count; i++)
        if (cell_number(slice->rows[i]).units < 0)
            return false;
    return header->columns[0].role == ROLE_COST && !table_rows_overlap(header) &&
           !slice_total_row(slice) && slice_is_constant(slice, slice_column(slice, "snapshot"));
}

struct cell slice_sum(const struct slice *slice, int column)
{
    struct cell sum = cell_count(0);

    for (size_t i = 0; i < slice->count; i++)
        sum_add(&sum, cell_at(slice->rows[i], column));
    return sum;
}

void slice_sort(struct slice *slice, int column)
{
    struct sort_key *order = ecalloc(slice->count, sizeof *order);
    struct slice sorted = {.sheet = slice->sheet};

    for (uint32_t i = 0; i < slice->count; i++)
        order[i] =
            (struct sort_key){~key_of_double(fabs(number_at(slice->rows[i], column))), .item = i};
    sort_keys(order, slice->count);
    for (size_t i = 0; i < slice->count; i++)
        slice_add(&sorted, slice->rows[order[i].item]);
    free(slice->rows);
    free(order);
    *slice = sorted;
}

void sum_add(struct cell *sum, struct cell addend)
{
    if (sum->kind == CELL_NUMBER && !decimal_add(&sum->number, cell_number(&addend))) {
        report_overflow();
        *sum = cell_empty();
    }
}

void report_overflow(void)
{
    if (diag_status() != STATUS_FAILED)
        diag_error(BEYOND_COUNT_LIMIT);
}
