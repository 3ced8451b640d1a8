/* Which columns of a table are shown, and how their cells are. */
#include "dmt-html/sections/sections.h"

#include "text/lex.h"

enum { MOST_BEFORE_NAME = 5, DEEPEST_INDENT = 30 };

static bool says_nothing(const struct slice *slice, int column)
{
    const struct span name = span_of(slice->sheet->header.columns[column].name);

    if (span_is(name, "unplaced_pct"))
        return slice_sum(slice, column).number.units == 0;
    return slice_is_blank(slice, column) ||
           (is_one_of(name, "source benchmark") && slice_is_constant(slice, column) &&
            !is_of_steps(&slice->sheet->header));
}

/* Behind many events, the function would be off the screen. */
static void bring_name_forward(struct shown_columns *columns)
{
    const struct column *all = columns->slice->sheet->header.columns;
    size_t i = 0;

    while (i < columns->count && all[columns->items[i]].role != ROLE_LABEL)
        i++;
    if (i <= MOST_BEFORE_NAME)
        return;
    for (size_t place = 1; i < columns->count; i++, place++) {
        const int label = columns->items[i];

        memmove(&columns->items[place + 1], &columns->items[place], (i - place) * sizeof label);
        columns->items[place] = label;
    }
}

struct shown_columns choose_columns(const struct slice *slice, const char *hidden)
{
    const struct header *header = &slice->sheet->header;
    struct shown_columns columns = {slice, .items = ecalloc(header->count, sizeof(int))};

    for (int i = 0; i < (int)header->count; i++)
        if (i == 0 ||
            !(is_one_of(span_of(header->columns[i].name), hidden) || says_nothing(slice, i)))
            columns.items[columns.count++] = i;
    if (header_has(header, "function"))
        bring_name_forward(&columns);
    return columns;
}

const char *class_of_column(const struct column *column)
{
    if (column->role != ROLE_LABEL || column->meaning == MEANS_ORDINAL)
        return NULL;
    if (column->meaning == MEANS_ADDRESS)
        return "label address";
    return column->meaning == MEANS_FUNCTION || column->meaning == MEANS_STACK ? "name" : "label";
}

static void put_path(struct buffer *out, struct span path)
{
    if (!span_find_byte(path, '/')) {
        put_text(out, path);
        return;
    }
    put_string(out, "<span title=\"");
    put_text(out, path);
    put_string(out, "\">");
    put_text(out, base_name(path));
    put_string(out, "</span>");
}

static void put_function(struct page_writer *page, const struct slice *slice,
                         const struct cell *row, int column)
{
    const struct header *header = &slice->sheet->header;
    const struct function_name name =
        name_in_row(row, name_columns(header, header->columns[column].name));
    const uint32_t function = index_find(&page->scope->index, name, false);

    for (int i = 0; i < number_at(row, slice_column(slice, "depth")) && i < DEEPEST_INDENT; i++)
        put_string(page->out, "&ensp;");
    put_reference(page, function, (struct function_name){.name = name.name});
}

void put_field(struct page_writer *page, const struct slice *slice, const struct cell *row,
               int column)
{
    struct buffer *out = page->out;
    const struct column *about = &slice->sheet->header.columns[column];
    const char *class_name = class_of_column(about);
    const struct cell cell = row[column];
    const bool is_bound = is_one_of(span_of(about->name), "start_address end_address");

    put_string(out, class_name ? "<td class=\"" : "<td");
    put_string(out, class_name ? class_name : "");
    put_string(out, class_name ? "\">" : ">");
    if (cell.kind == CELL_STACK) {
        put_stack(page, cell.text);
    } else if (cell.kind == CELL_TEXT && about->meaning == MEANS_FUNCTION) {
        put_function(page, slice, row, column);
    } else if (cell.kind == CELL_TEXT && slice->sheet->kind != TABLE_FILES &&
               is_one_of(span_of(about->name), "file object")) {
        put_path(out, cell.text);
    } else if (about->role != ROLE_LABEL ||
               (cell.kind == CELL_NUMBER && is_one_of(span_of(about->name), "time time_us"))) {
        put_value(out, cell);
    } else if (is_bound && open_code_link(page, code_find(&page->chapter->code, NO_ID, cell))) {
        put_cell(out, &cell, ESCAPE_MARKUP);
        put_string(out, "</a>");
    } else {
        put_cell(out, &cell, ESCAPE_MARKUP);
    }
}
