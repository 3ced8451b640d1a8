#include "table/write/terminal.h"

#include "io/output.h"
#include "table/write/screen.h"
#include "text/lex.h"
#include "text/measure.h"
#include "text/number.h"

enum { TAB_WIDTH = 4 };

/* The name that tells the column's unit. */
static const char *cost_of(struct terminal_table *table, const struct column *column)
{
    return table->cost.size &&
                   is_one_of(span_of(column->name), "delta old new before after first last")
               ? buffer_string(&table->cost)
               : column->name;
}

/* Returns its unit. A moment, unlike a cost, is not rounded: the next may be close to it. */
static const char *put_figure(struct terminal_table *table, struct decimal number, size_t i)
{
    const struct column *column = &table->writer->header->columns[i];

    if (number.units > 0 && is_one_of(span_of(column->name), "delta change_pct"))
        put_char(&table->text, '+');
    if (column->role != ROLE_LABEL && has_unit(cost_of(table, column))) {
        const char *unit = put_scaled(&table->text, number, cost_of(table, column));

        return unit[0] & 0x80 && !output_has_unicode() ? "us" : unit;
    }
    decimal_widen(&number, table->layout.columns[i].most_decimals);
    put_grouped_decimal(&table->text, number, 0);
    return "";
}

static void put_source_line(struct buffer *out, struct span line)
{
    while (line.size) {
        put_escaped(out, lex_until(&line, '\t'), ESCAPE_TERMINAL);
        if (line.size)
            put_repeated(out, ' ', TAB_WIDTH - out->size % TAB_WIDTH);
    }
}

static const char *put_value(struct terminal_table *table, const struct cell *cell, size_t i)
{
    const struct column *column = &table->writer->header->columns[i];
    const struct span name = span_of(column->name);

    if (cell->kind == CELL_NUMBER &&
        (column->role != ROLE_LABEL || span_starts(name, "time") || span_is(name, "start_us")))
        return put_figure(table, cell->number, i);
    if (cell->kind == CELL_TEXT && span_is(name, "text"))
        put_source_line(&table->text, cell->text);
    else
        put_cell(&table->text, cell, ESCAPE_TERMINAL);
    return "";
}

struct shown_cell terminal_value(struct terminal_table *table, const struct cell *cell, size_t i)
{
    table->text.size = 0;

    const char *unit = put_value(table, cell, i);

    return (struct shown_cell){buffer_span(&table->text), unit};
}

static bool is_estimate(const struct terminal_table *table, const struct cell *cells)
{
    return span_is(cell_text_at(cells, table->basis_column), "estimated");
}

/* "??? (libfoo.so)" for a frame without a name, or with only an address. */
static bool put_unnamed(struct buffer *out, struct span name, struct span object)
{
    struct span rest = name;
    uint64_t address;

    if (lex_address(&rest, &address) && !rest.size)
        put_address(out, address);
    else if (is_one_of(name, UNKNOWN_NAME " [unknown]"))
        put_span(out, name);
    else
        return false;
    if (object.size && !is_one_of(object, UNKNOWN_NAME " [unknown]")) {
        put_string(out, " (");
        put_escaped(out, base_name(object), ESCAPE_TERMINAL);
        put_char(out, ')');
    }
    return true;
}

struct shown_cell terminal_cell(struct terminal_table *table, const struct cell *cells, size_t i)
{
    const char *unit = "";

    table->text.size = 0;
    if (i == 0 && cells[0].kind == CELL_NUMBER && is_estimate(table, cells))
        put_char(&table->text, '~');
    if (table->writer->header->columns[i].meaning != MEANS_FUNCTION ||
        !put_unnamed(&table->text, cell_text_at(cells, (int)i),
                     cell_text_at(cells, table->object_column)))
        unit = put_value(table, &cells[i], i);
    return (struct shown_cell){buffer_span(&table->text), unit};
}

static void measure_cell(struct terminal_table *table, const struct cell *cells, size_t i)
{
    struct column_layout *column = &table->layout.columns[i];
    const int decimals = cell_number(&cells[i]).scale;

    if (decimals > column->most_decimals &&
        !has_unit(cost_of(table, &table->writer->header->columns[i]))) {
        column->widest += (size_t)(decimals - column->most_decimals) + !column->most_decimals;
        column->most_decimals = decimals;
    }

    const struct shown_cell shown = terminal_cell(table, cells, i);
    const size_t unit_width = shown.unit[0] ? screen_width(span_of(shown.unit)) + 1 : 0;
    const size_t width =
        screen_width(shown.text) +
        ((int)i == table->outline.function ? outline_width(&table->outline, cells) : 0);

    column->widest = width > column->widest ? width : column->widest;
    column->unit_width = unit_width > column->unit_width ? unit_width : column->unit_width;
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

static void measure_notes(struct terminal_table *table, const struct cell *notes)
{
    struct layout *layout = &table->layout;
    const size_t points = cell_text_at(notes, NOTE_SERIES).size / sizeof(double);

    layout->subject = (size_t)cell_number(&notes[NOTE_SUBJECT]).units;
    layout->has_gutter |= notes[NOTE_MARK].kind != CELL_EMPTY;
    layout->longest_series = points > layout->longest_series ? points : layout->longest_series;
    buffer_set(&table->cost, cell_text_at(notes, NOTE_COST));
}

bool exceeds_total(const struct terminal_table *table, struct decimal cost, struct decimal total)
{
    return total.units > 0 && decimal_compare(cost, total) > 0 &&
           table->layout.header->columns[table->layout.subject].role == ROLE_INCLUSIVE;
}

static void measure_share(struct terminal_table *table, struct decimal cost, struct decimal total)
{
    if (decimal_compare_magnitude(cost, table->largest) > 0 && !exceeds_total(table, cost, total))
        table->largest = cost;
    table->totals_differ |= table->layout.row_count && decimal_compare(total, table->total);
    table->has_parts |= decimal_compare(cost, total) != 0;
    table->total = total;
    table->layout.has_shares |= total.units != 0;
}

static void add_row(struct table_writer *writer, const struct cell *cells, struct decimal total)
{
    struct terminal_table *table = writer->terminal;
    const size_t count = writer->header->count;

    writer_note_mark(writer, cells);
    measure_notes(table, cells + count);
    measure_share(table, cell_number(&cells[table->layout.subject]), total);
    table->has_estimates |= is_estimate(table, cells);
    for (size_t i = 0; i < count; i++)
        measure_cell(table, cells, i);
    outline_measure(&table->outline, cells, table->layout.row_count++);

    table->text.size = 0;
    put_packed_cells(&table->text, cells, count + NOTE_COUNT);
    put_bytes(&table->spool.buffer, &(struct row_head){total, table->text.size},
              sizeof(struct row_head));
    put_span(&table->spool.buffer, buffer_span(&table->text));
}

void terminal_begin(struct table_writer *writer)
{
    const struct header *header = writer->header;
    struct terminal_table *table = emalloc(sizeof *table);

    *table = (struct terminal_table){
        writer,
        {header, writer->sort, .columns = ecalloc(header->count, sizeof(struct column_layout))},
        .labels = ecalloc(header->count, sizeof *table->labels),
        .basis_column = is_one_of(SPAN("basis"), writer->view->columns)
                            ? header_column(header, "basis")
                            : NO_COLUMN,
        .object_column = header_column(header, "object")};
    if (table->basis_column != NO_COLUMN)
        table->layout.columns[table->basis_column].placement = PLACE_NOWHERE;
    outline_open(&table->outline, writer, &table->layout);
    spool_open(&table->spool);
    writer->terminal = table;
    writer->add = add_row;
}

void terminal_end(struct table_writer *writer)
{
    struct terminal_table *table = writer->terminal;
    struct layout *layout = &table->layout;
    const struct column *subject = &writer->header->columns[layout->subject];

    layout->has_bars = table->largest.units && subject->role != ROLE_LABEL;
    layout->has_shares &=
        !span_ends(span_of(subject->name), "_pct") && (table->has_parts || !table->totals_differ);
    layout->has_gutter |= table->outline.kind == OUTLINE_LISTING;
    terminal_draw(table);
    for (size_t i = 0; i < writer->header->count; i++) {
        buffer_free(&layout->columns[i].first);
        labels_free(&table->labels[i]);
    }
    free(layout->columns);
    free(table->labels);
    outline_close(&table->outline);
    buffer_free(&table->cost);
    buffer_free(&table->text);
    free(table);
    writer->terminal = NULL;
}
