/* Any table, as it is. */
#include "dmt-html/sections/sections.h"

#include "text/lex.h"
#include "text/number.h"

enum { DEEPEST_INDENT = 30, MOST_BEFORE_NAME = 5 };

static bool says_nothing(const struct slice *slice, int column)
{
    const char *name = slice->table->header.columns[column].name;

    if (is_one_of(span_of(name), "unplaced_pct")) {
        const struct cell sum = slice_sum(slice, column);

        return cell_number(&sum).units == 0;
    }
    return slice_is_blank(slice, column) ||
           (is_one_of(span_of(name), "source benchmark") && slice_is_constant(slice, column)) ||
           (is_one_of(span_of(name), "snapshot") && slice->kind == TABLE_FUNCTIONS);
}

/* Behind many events, the function would be off the screen. */
static void bring_name_forward(struct shown_columns *columns)
{
    const struct header *header = &columns->slice->table->header;
    size_t i = 0;

    while (i < columns->count && header->columns[columns->items[i]].role != ROLE_LABEL)
        i++;
    if (i > MOST_BEFORE_NAME && i < columns->count &&
        header->columns[columns->items[i]].meaning == MEANS_FUNCTION) {
        const int name = columns->items[i];

        memmove(&columns->items[2], &columns->items[1], (i - 1) * sizeof name);
        columns->items[1] = name;
    }
}

void columns_open(struct shown_columns *columns, const struct slice *slice, const char *hidden)
{
    const struct header *header = &slice->table->header;

    *columns =
        (struct shown_columns){slice, .items = ecalloc(header->count, sizeof *columns->items)};
    for (int i = 0; i < (int)header->count; i++)
        if (i == 0 ||
            !(is_one_of(span_of(header->columns[i].name), hidden) || says_nothing(slice, i)))
            columns->items[columns->count++] = i;
    bring_name_forward(columns);
}

void columns_close(struct shown_columns *columns)
{
    free(columns->items);
    free(columns->path.nodes);
}

static const struct column *column_at(const struct shown_columns *columns, size_t i)
{
    return &columns->slice->table->header.columns[columns->items[i]];
}

static bool is_left_aligned(const struct column *column)
{
    return column->role == ROLE_LABEL && column->meaning != MEANS_ORDINAL;
}

void put_column_heading(struct list *list, const struct shown_columns *columns, size_t i)
{
    list_column_heading(list, column_at(columns, i)->name, is_left_aligned(column_at(columns, i)));
}

static void put_stack(struct buffer *out, struct shown_columns *columns, uint32_t node)
{
    const struct store *store = columns->slice->table->store;

    store_path(store, node, &columns->path);
    for (size_t i = columns->path.count; i-- > 0;) {
        put_text(out, store_frame(store, columns->path.nodes[i]));
        put_string(out, i ? " <i>\xe2\x80\xba</i> " : "");
    }
}

static const char *class_of(const struct column *column)
{
    if (!is_left_aligned(column))
        return NULL;
    if (column->meaning == MEANS_ADDRESS)
        return "label address";
    if (column->meaning == MEANS_FUNCTION || column->meaning == MEANS_STACK)
        return "name";
    return "label";
}

static void put_path_field(struct buffer *out, struct span path)
{
    put_string(out, "<td class=\"label\" title=\"");
    put_text(out, path);
    put_string(out, "\">");
    put_text(out, base_name(path));
}

void put_column_field(struct buffer *out, struct shown_columns *columns, size_t i, uint32_t row)
{
    const struct stored_table *table = columns->slice->table;
    const struct column *column = column_at(columns, i);
    const struct cell cell = table_cell(table, row, columns->items[i]);

    if (cell.kind == CELL_TEXT && span_is(span_of(column->name), "object")) {
        put_path_field(out, cell.text);
        return;
    }
    open_field(out, IN_ROW, class_of(column));
    if (cell.kind == CELL_STACK)
        put_stack(out, columns, table_id(table, row, columns->items[i]));
    else if (column->role != ROLE_LABEL ||
             (cell.kind == CELL_NUMBER && is_one_of(span_of(column->name), "time time_us")))
        put_value(out, cell);
    else
        put_cell(out, &cell, ESCAPE_MARKUP);
}

struct table_section {
    struct list list;
    struct shown_columns columns;
    const struct chapter *chapter;
    struct cell total, so_far; /* the total is empty if shares would mean nothing */
    bool is_percent, is_ranked;
    int function, depth, calls;
};

static void put_headings(struct table_section *sheet)
{
    for (size_t i = 0; i < sheet->columns.count; i++) {
        if (sheet->columns.items[i] == sheet->function && sheet->chapter->is_trace)
            list_heading(&sheet->list, SPAN("Method"), true);
        else
            put_column_heading(&sheet->list, &sheet->columns, i);
        if (i == 0 && sheet->total.kind)
            list_heading(&sheet->list, SPAN("Share"), false);
        if (i == 0 && sheet->total.kind && sheet->is_ranked)
            list_heading(&sheet->list, SPAN("Cumulative"), false);
    }
}

static void put_main_cost(struct table_section *sheet, uint32_t row)
{
    struct buffer *out = sheet->list.out;
    const struct cell cost = table_cell(sheet->columns.slice->table, row, 0);

    if (sheet->is_percent) {
        open_bar_field(out, IN_ROW, "bar", decimal_to_double(cell_number(&cost)));
        put_value(out, cost);
        return;
    }
    put_column_field(out, &sheet->columns, 0, row);
    if (sheet->total.kind)
        put_share_field(out, IN_ROW, percent_of(cost, sheet->total));
    if (sheet->total.kind && sheet->is_ranked) {
        sum_add(&sheet->so_far, cost);
        put_percent_field(out, IN_ROW, percent_of(sheet->so_far, sheet->total));
    }
}

static void put_function_field(struct table_section *sheet, uint32_t row)
{
    struct buffer *out = sheet->list.out;
    const struct stored_table *table = sheet->columns.slice->table;
    const struct span name = table_text(table, row, sheet->function);
    const struct cell depth = table_cell(table, row, sheet->depth);

    open_field(out, IN_ROW, "name");
    for (int64_t i = 0; i < cell_number(&depth).units && i < DEEPEST_INDENT; i++)
        put_string(out, "&ensp;");
    if (sheet->is_ranked)
        put_reference(out, sheet->chapter, sheet->chapter->graph.by_row[row], name);
    else
        put_text(out, name);
}

static void put_calls_field(const struct table_section *sheet, uint32_t row)
{
    const struct function_ranking *graph = &sheet->chapter->graph;
    const struct ranked_function *function = &graph->functions[graph->by_row[row]];

    open_field(sheet->list.out, IN_ROW, NULL);
    put_calls(sheet->list.out, function->calls, function->recursive_calls);
}

static void put_row(struct table_section *sheet, uint32_t row)
{
    put_string(sheet->list.out, "<tr>");
    put_main_cost(sheet, row);
    for (size_t i = 1; i < sheet->columns.count; i++) {
        if (sheet->columns.items[i] == sheet->function)
            put_function_field(sheet, row);
        else if (sheet->columns.items[i] == sheet->calls)
            put_calls_field(sheet, row);
        else
            put_column_field(sheet->list.out, &sheet->columns, i, row);
    }
}

/* A function's field holds its qualifier, and a method's name says the rest. */
static const char *hidden_columns(const struct slice *slice)
{
    if (slice->kind != TABLE_FUNCTIONS)
        return "";
    return table_has(slice->table, "signature") ? "signature class method file recursive_calls"
                                                : "file recursive_calls";
}

/* A table may hold only the top of what the profile counts. */
static struct cell total_of(const struct chapter *chapter, const struct slice *slice)
{
    const struct cell sum = slice_sum(slice, 0);
    const bool is_same_cost =
        chapter->cost_name && !strcmp(chapter->cost_name, slice->table->header.columns[0].name);

    return is_same_cost && sum.kind && cell_compare(&chapter->total, &sum) > 0 ? chapter->total
                                                                               : sum;
}

void put_table(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    const struct column *first = &slice->table->header.columns[0];
    struct table_section sheet = {
        .list = {out, chapter->store->top, .holder = IN_ROW},
        .chapter = chapter,
        .so_far = cell_count(0),
        .is_percent = first->role == ROLE_COST && span_ends(span_of(first->name), "_pct"),
        .is_ranked = slice->kind == TABLE_FUNCTIONS,
        .function = table_column(slice->table, "function"),
        .depth = table_column(slice->table, "depth"),
        .calls = slice->kind == TABLE_FUNCTIONS ? table_column(slice->table, "calls") : NO_COLUMN,
    };

    if (!sheet.is_percent && slice->kind != TABLE_SNAPSHOTS && slice_adds_up(slice))
        sheet.total = total_of(chapter, slice);
    columns_open(&sheet.columns, slice, hidden_columns(slice));
    put_headings(&sheet);
    for (size_t i = 0; i < slice->count; i++)
        if (list_item(&sheet.list))
            put_row(&sheet, slice->rows[i]);
    list_close(&sheet.list);
    columns_close(&sheet.columns);
}
