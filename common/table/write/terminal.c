/* The table for people. Rows are measured and spooled, then drawn once the widths are known. */
#include "table/write/writer.h"

#include "base/memory.h"
#include "io/output.h"
#include "io/spool.h"
#include "table/write/layout.h"
#include "table/write/screen.h"
#include "text/number.h"

/* A tree's indentation takes at most half of its column, and has an end where the width has none.
 */
enum { DEEPEST_INDENT_SHARE = 2, DEEPEST_INDENT = 256 };

struct terminal_table {
    struct layout layout;
    struct spool spool;
    struct decimal largest, total;
    bool totals_differ;
    int depth_column;
    struct buffer text, line;
};

/* Before each row's packed cells in the spool. */
struct row_head {
    struct decimal total;
    size_t size;
};

/* A cost has its digits grouped, and so has a time; a line number has not. */
static struct span format_cell(const struct table_writer *writer, size_t i, const struct cell *cell)
{
    const struct column *column = &writer->header->columns[i];
    struct buffer *text = &writer->terminal->text;
    struct decimal number = cell_number(cell);

    text->size = 0;
    if (cell->kind != CELL_NUMBER ||
        (column->role == ROLE_LABEL && !span_starts(span_of(column->name), "time"))) {
        put_cell(text, cell, ESCAPE_TERMINAL);
        return buffer_span(text);
    }
    if (number.units > 0 &&
        (span_is(span_of(column->name), "delta") || span_is(span_of(column->name), "change_pct")))
        put_char(text, '+');
    decimal_widen(&number, writer->terminal->layout.columns[i].most_decimals);
    put_grouped_decimal(text, number, 0);
    return buffer_span(text);
}

static size_t indentation(const struct table_writer *writer, size_t i, const struct cell *cells)
{
    const int depth = writer->terminal->depth_column;

    if (depth == NO_COLUMN || writer->header->columns[i].meaning != MEANS_FUNCTION)
        return 0;

    const uint64_t levels = count_magnitude(cell_number(&cells[depth]).units);

    return levels < DEEPEST_INDENT ? (size_t)levels : DEEPEST_INDENT;
}

static void measure(const struct table_writer *writer, size_t i, const struct cell *cells)
{
    struct terminal_table *table = writer->terminal;
    struct column_layout *column = &table->layout.columns[i];
    const int decimals = cell_number(&cells[i]).scale;

    if (decimals > column->most_decimals) {
        column->widest += (size_t)(decimals - column->most_decimals) + !column->most_decimals;
        column->most_decimals = decimals;
    }

    const size_t width =
        screen_width(format_cell(writer, i, &cells[i])) + indentation(writer, i, cells);

    if (width > column->widest)
        column->widest = width;
    column->has_text |= cell_has_text(&cells[i]);
    column->has_values |= cells[i].kind != CELL_EMPTY;
    if (table->layout.row_count == 0) {
        put_packed_cells(&column->first, &cells[i], 1);
    } else if (!column->varies) {
        struct cell first;

        unpack_cells(buffer_span(&column->first), &first, 1);
        column->varies = cell_compare(&first, &cells[i]) != 0;
    }
}

static void add_row(struct table_writer *writer, const struct cell *cells, struct decimal total)
{
    struct terminal_table *table = writer->terminal;

    for (size_t i = 0; i < writer->header->count; i++)
        measure(writer, i, cells);
    if (decimal_compare_magnitude(cell_number(&cells[0]), table->largest) > 0)
        table->largest = cell_number(&cells[0]);
    table->totals_differ |= table->layout.row_count && decimal_compare(total, table->total);
    table->total = total;
    table->layout.has_shares |= total.units != 0;
    table->layout.row_count++;

    table->text.size = 0;
    put_packed_cells(&table->text, cells, writer->header->count);
    put_bytes(&table->spool.buffer, &(struct row_head){total, table->text.size},
              sizeof(struct row_head));
    put_span(&table->spool.buffer, buffer_span(&table->text));
}

void terminal_begin(struct table_writer *writer)
{
    struct terminal_table *table = ecalloc(1, sizeof *table);

    table->layout.columns = ecalloc(writer->header->count, sizeof *table->layout.columns);
    table->depth_column = header_find(writer->header, SPAN("depth"));
    spool_open(&table->spool);
    writer->terminal = table;
    writer->add = add_row;
}

static void end_line(const struct table_writer *writer, const char *style)
{
    put_styled(writer->out, span_trim_end(buffer_span(&writer->terminal->line)), style);
    put_char(writer->out, '\n');
    writer->terminal->line.size = 0;
}

/* Adds "name value" to the caption, which goes on in another line when it is full. */
static void add_to_caption(const struct table_writer *writer, const char *name, struct span value)
{
    struct buffer *line = &writer->terminal->line;
    const size_t screen = output_width() ? output_width() : SIZE_MAX;
    const size_t name_width = strlen(name) + 1;

    if (line->size &&
        screen_width(buffer_span(line)) + 3 + name_width + screen_width(value) > screen)
        end_line(writer, STYLE_DIM);
    if (line->size)
        put_string(line, output_has_unicode() ? " \u00b7 " : " | ");
    put_format(line, "%s ", name);
    put_cut(line, value, screen > name_width ? screen - name_width : 1, CUT_MIDDLE);
}

static void draw_caption(const struct table_writer *writer)
{
    struct terminal_table *table = writer->terminal;

    put_string(&table->line, writer->title);
    if (table->layout.has_shares && !table->totals_differ) {
        const struct cell total = cell_decimal(table->total);

        add_to_caption(writer, "total", format_cell(writer, 0, &total));
    }
    for (size_t i = 0; i < writer->header->count; i++) {
        struct cell value;

        if (table->layout.columns[i].placement == PLACE_CAPTION) {
            unpack_cells(buffer_span(&table->layout.columns[i].first), &value, 1);
            add_to_caption(writer, writer->header->columns[i].name, format_cell(writer, i, &value));
        } else if (table->layout.columns[i].placement == PLACE_NO_ROOM) {
            add_to_caption(writer, "no room for", span_of(writer->header->columns[i].name));
        }
    }
    end_line(writer, STYLE_DIM);
}

static void draw_field(const struct table_writer *writer, size_t i, struct span text, size_t indent)
{
    const struct column_layout *column = &writer->terminal->layout.columns[i];
    const struct span name = span_of(writer->header->columns[i].name);
    const bool is_path =
        span_ends(name, "file") || span_is(name, "object") || span_is(name, "source");
    struct buffer *line = &writer->terminal->line;

    if (indent > column->width / DEEPEST_INDENT_SHARE &&
        indent + screen_width(text) > column->width)
        indent = column->width / DEEPEST_INDENT_SHARE;
    if (!column->has_text && screen_width(text) < column->width)
        indent = column->width - screen_width(text);
    put_repeated(line, ' ', (i ? COLUMN_GAP : 0) + indent);

    const size_t room = column->width - indent;

    put_repeated(line, ' ', room - put_cut(line, text, room, is_path ? CUT_START : CUT_MIDDLE));
}

static void draw_titles(const struct table_writer *writer)
{
    struct terminal_table *table = writer->terminal;

    for (size_t i = 0; i < writer->header->count; i++) {
        if (table->layout.columns[i].placement == PLACE_COLUMN)
            draw_field(writer, i, span_of(writer->header->columns[i].name), 0);
        if (i == 0 && table->layout.has_shares)
            put_right_aligned(&table->line, SPAN("share"), SHARE_WIDTH + 1);
        if (i == 0 && table->layout.bar_width)
            put_repeated(&table->line, ' ', table->layout.bar_width + 1);
    }
    end_line(writer, STYLE_BOLD);
}

static void draw_share_and_bar(const struct table_writer *writer, const struct cell *cost,
                               struct decimal total)
{
    struct terminal_table *table = writer->terminal;
    const double value = decimal_to_double(cell_number(cost));
    const char *style = STYLE_CYAN;

    if (table->layout.has_shares && total.units && cost->kind == CELL_NUMBER) {
        put_fixed(&table->line, value != 0 ? value * 100 / decimal_to_double(total) : 0,
                  SHARE_WIDTH, 1);
        put_char(&table->line, '%');
    } else if (table->layout.has_shares) {
        put_repeated(&table->line, ' ', SHARE_WIDTH + 1);
    }
    if (value < 0 || span_is(span_of(writer->header->columns[0].name), "delta"))
        style = value < 0 ? STYLE_GREEN : STYLE_RED;
    if (table->layout.bar_width) {
        put_char(&table->line, ' ');
        put_bar(&table->line, value / decimal_to_double(table->largest), table->layout.bar_width,
                style);
    }
}

static void draw_rows(const struct table_writer *writer)
{
    struct terminal_table *table = writer->terminal;
    struct cell *cells = ecalloc(writer->header->count, sizeof *cells);
    struct input *in = spool_read(&table->spool);

    for (struct row_head head; input_peek(in, sizeof head).size >= sizeof head;) {
        memcpy(&head, in->next, sizeof head);
        input_skip(in, sizeof head);
        if (input_peek(in, head.size).size < head.size)
            break;
        unpack_cells((struct span){in->next, head.size}, cells, writer->header->count);
        for (size_t i = 0; i < writer->header->count; i++) {
            if (table->layout.columns[i].placement == PLACE_COLUMN)
                draw_field(writer, i, format_cell(writer, i, &cells[i]),
                           indentation(writer, i, cells));
            if (i == 0)
                draw_share_and_bar(writer, &cells[0], head.total);
        }
        end_line(writer, NULL);
        input_skip(in, head.size);
    }
    input_close(in);
    free(cells);
}

void terminal_end(struct table_writer *writer)
{
    struct terminal_table *table = writer->terminal;
    const struct column *first = &writer->header->columns[0];

    table->layout.has_bars = table->largest.units && first->role != ROLE_LABEL;
    table->layout.has_shares &= !span_ends(span_of(first->name), "_pct");
    layout_fit(&table->layout, writer->header, output_width());
    if (writer->has_header) {
        draw_caption(writer);
        draw_titles(writer);
    }
    draw_rows(writer);
    for (size_t i = 0; i < writer->header->count; i++)
        buffer_free(&table->layout.columns[i].first);
    free(table->layout.columns);
    buffer_free(&table->text);
    buffer_free(&table->line);
    free(table);
    writer->terminal = NULL;
}
