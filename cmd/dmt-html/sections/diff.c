/* What grew and what shrank between two profiles. */
#include "dmt-html/sections/sections.h"

#include <math.h>

enum { DIFF_ROWS = 50 };

struct diff_section {
    struct shown_columns columns;
    int before, after, change;
    double largest;
};

static double magnitude_at(const struct stored_table *table, uint32_t row, int column)
{
    const struct cell cell = table_cell(table, row, column);

    return fabs(decimal_to_double(cell_number(&cell)));
}

static void put_change(struct buffer *out, const struct diff_section *comparison, uint32_t row)
{
    const struct stored_table *table = comparison->columns.slice->table;
    const struct cell change = table_cell(table, row, comparison->change);

    open_field(out, IN_ROW, NULL);
    if (magnitude_at(table, row, comparison->before) == 0) {
        put_string(out, "<em>new</em>");
    } else if (magnitude_at(table, row, comparison->after) == 0) {
        put_string(out, "<em>gone</em>");
    } else {
        put_signed(out, change);
        put_string(out, change.kind ? "%" : "");
    }
}

static void put_row(struct buffer *out, struct diff_section *comparison, uint32_t row)
{
    const struct stored_table *table = comparison->columns.slice->table;
    const struct cell delta = table_cell(table, row, 0);
    const int64_t sign = cell_number(&delta).units;

    put_string(out, sign > 0 ? "<tr class=\"grew\">" : sign ? "<tr class=\"shrank\">" : "<tr>");
    open_bar_field(out, IN_ROW, "bar",
                   sign ? 100 * magnitude_at(table, row, 0) / comparison->largest : 0);
    put_signed(out, delta);
    for (size_t i = 1; i < comparison->columns.count; i++) {
        if (comparison->columns.items[i] == comparison->change)
            put_change(out, comparison, row);
        else
            put_column_field(out, &comparison->columns, i, row);
    }
}

void put_diff(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    const struct stored_table *table = slice->table;
    struct list list = {out, table->store->top, IN_ROW, "diff", .visible = DIFF_ROWS};
    struct diff_section comparison = {.before = table_column(table, "old"),
                                      .after = table_column(table, "new"),
                                      .change = table_column(table, "change_pct")};

    (void)chapter;
    if (!slice->count) {
        put_string(out, "<p class=\"note\">Nothing changed.</p>\n");
        return;
    }
    columns_open(&comparison.columns, slice, "");
    for (size_t i = 0; i < comparison.columns.count; i++)
        put_column_heading(&list, &comparison.columns, i);
    for (size_t i = 0; i < slice->count; i++)
        if (magnitude_at(table, slice->rows[i], 0) > comparison.largest)
            comparison.largest = magnitude_at(table, slice->rows[i], 0);
    for (size_t i = 0; i < slice->count; i++)
        if (list_item(&list))
            put_row(out, &comparison, slice->rows[i]);
    list_close(&list);
    columns_close(&comparison.columns);
}
