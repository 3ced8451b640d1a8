/* Any table, as it is: with shares if it adds up, and with bars if it is a comparison. */
#include "dmt-html/sections/sections.h"

#include <math.h>

struct table_section {
    struct list list;
    struct shown_columns columns;
    struct cell total, so_far; /* the total is empty if shares would mean nothing */
    bool is_ranking;           /* of the scope's functions */
    bool is_percent, is_change;
    double largest;
    int function, calls, recursive_calls, change, snapshot;
};

static void put_headings(struct table_section *table)
{
    const struct page_writer *page = table->list.page;

    for (size_t i = 0; i < table->columns.count; i++) {
        const int index = table->columns.items[i];
        const struct column *column = &table->columns.slice->sheet->header.columns[index];

        if (index == table->function && page->chapter->is_trace)
            list_heading(&table->list, SPAN("Method"), "name");
        else if (index == table->calls)
            list_heading(&table->list, span_of(calls_title(page)), NULL);
        else
            list_column_heading(&table->list, column->name, class_of_column(column));
        if (i == 0 && table->total.kind)
            list_heading(&table->list, SPAN("Share"), NULL);
        if (i == 0 && table->total.kind && table->is_ranking)
            list_heading(&table->list, SPAN("Cumulative"), NULL);
    }
}

static void open_row(struct table_section *table, const struct cell *row)
{
    struct page_writer *page = table->list.page;
    const double cost = number_at(row, 0);

    put_string(page->out, !table->is_change || cost == 0 ? "<tr>"
                          : cost > 0                     ? "<tr class=\"grew\">"
                                                         : "<tr class=\"shrank\">");
    if (table->is_change) {
        open_bar_field(page->out, 100 * fabs(cost) / table->largest);
        put_signed(page->out, *row);
    } else if (table->is_percent) {
        open_bar_field(page->out, cost);
        put_value(page->out, *row);
    } else {
        put_field(page, table->columns.slice, row, 0);
    }
    if (table->total.kind)
        put_share_field(page->out, percent_of(*row, table->total));
    if (table->total.kind && table->is_ranking) {
        sum_add(&table->so_far, *row);
        put_percent_field(page->out, percent_of(table->so_far, table->total));
    }
}

static void put_change_field(struct buffer *out, struct cell change)
{
    put_string(out, "<td>");
    if (change.kind == CELL_TEXT) {
        put_string(out, "<em>");
        put_text(out, change.text);
        put_string(out, "</em>");
    } else {
        put_signed(out, change);
        put_string(out, change.kind ? "%" : "");
    }
}

static void put_snapshot_field(struct page_writer *page, struct cell number)
{
    const struct page_scope *scope =
        page->chapter->chosen_count > 1 ? chapter_find_scope(page->chapter, number) : NULL;

    put_string(page->out, "<td>");
    if (scope)
        open_scope_link(page, "scope", scope);
    put_cell(page->out, &number, ESCAPE_MARKUP);
    put_string(page->out, scope ? "</a>" : "");
}

static void put_row(struct table_section *table, size_t place)
{
    struct page_writer *page = table->list.page;
    const struct slice *slice = table->columns.slice;
    const struct cell *row = slice->rows[place];
    const uint32_t function = table->is_ranking ? page->scope->index.of_row[place] : NO_ID;

    open_row(table, row);
    for (const int *column = table->columns.items + 1;
         column < table->columns.items + table->columns.count; column++) {
        if (*column == table->function && function != NO_ID)
            put_function_field(page, function);
        else if (*column == table->calls)
            put_calls_field(page->out, row[*column], cell_at(row, table->recursive_calls));
        else if (*column == table->change)
            put_change_field(page->out, row[*column]);
        else if (*column == table->snapshot)
            put_snapshot_field(page, row[*column]);
        else
            put_field(page, slice, row, *column);
    }
}

/* A table may hold only the top of what the profile counts. */
static struct cell total_of(const struct page_scope *scope, const struct slice *slice)
{
    const struct cell sum = slice_sum(slice, 0);

    return sum.kind && scope->cost && is_same_cost(scope->cost, slice_cost(slice)) &&
                   cell_compare(&scope->total, &sum) > 0
               ? scope->total
               : sum;
}

void put_table(struct page_writer *page, const struct slice *slice)
{
    const struct page_scope *scope = page->scope;
    const struct column *first = &slice->sheet->header.columns[0];
    const enum table_kind kind = slice->sheet->kind;
    const bool is_ranking = slice == &scope->function_rows && scope->index.count;
    struct table_section table = {
        {.page = page},
        choose_columns(
            slice, is_ranking ? "signature class method file object recursive_calls snapshot cycle"
                   : slice == &scope->line_rows ? "snapshot"
                                                : ""),
        .so_far = cell_count(0),
        .is_ranking = is_ranking,
        .is_percent = first->role == ROLE_COST && span_ends(span_of(first->name), "_pct"),
        .is_change = slice_column(slice, "delta") == 0,
        .function = slice_column(slice, "function"),
        .calls = is_ranking ? slice_column(slice, "calls") : NO_COLUMN,
        .recursive_calls = slice_column(slice, "recursive_calls"),
        .change = slice_column(slice, "change_pct"),
        .snapshot = slice_column(slice, "snapshot"),
    };

    if (!table.is_percent && !table.is_change && kind != TABLE_SNAPSHOTS && slice_adds_up(slice))
        table.total = total_of(scope, slice);
    for (size_t i = 0; i < slice->count && table.is_change; i++)
        table.largest = fmax(table.largest, fabs(number_at(slice->rows[i], 0)));
    put_headings(&table);
    for (size_t i = 0; i < slice->count; i++)
        if (list_row(&table.list))
            put_row(&table, i);
    if (table.is_change && !slice->count)
        put_string(page->out, "<p class=\"note\">Nothing changed.</p>\n");
    else
        list_close(&table.list);
    buffer_free(&table.list.headings);
    free(table.columns.items);
}
