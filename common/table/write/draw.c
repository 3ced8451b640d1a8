/* Draws the terminal's table: a caption, the titles, the spooled rows and a legend. */
#include "table/write/terminal.h"

#include "io/output.h"
#include "table/write/screen.h"
#include "text/lex.h"
#include "text/number.h"

/* Labels are told apart within so many bytes of rows, which is more than anyone reads. */
enum { COMPARED_BYTES = 4 << 20 };

struct drawing {
    struct terminal_table *table;
    const struct layout *layout;
    const struct header *header;
    struct cell *cells; /* of the current row, with its notes */
    struct decimal total;
    uint64_t row;
    int64_t last_line;
    struct buffer line, field, detail, block, last_block;
};

static size_t screen_or_endless(void)
{
    return output_width() ? output_width() : SIZE_MAX;
}

static void end_line(struct drawing *drawing, const char *style)
{
    struct buffer *out = drawing->table->writer->out;

    put_styled(out, span_trim_end(buffer_span(&drawing->line)), style);
    put_char(out, '\n');
    drawing->line.size = 0;
}

static enum label_kind label_kind(const struct column *column)
{
    const struct span name = span_of(column->name);

    if (column->meaning == MEANS_FUNCTION || span_is(name, "inlined"))
        return LABEL_FUNCTION;
    if (column->meaning == MEANS_STACK)
        return LABEL_STACK;
    if (span_ends(name, "file") || is_one_of(name, "object source"))
        return LABEL_PATH;
    return is_one_of(name, "text instruction") ? LABEL_CODE : LABEL_TEXT;
}

static void put_separator(struct buffer *out)
{
    put_string(out, output_has_unicode() ? " \u00b7 " : " | ");
}

/* Adds "name value" to the caption, which goes on in another line when it is full. */
static void add_to_caption(struct drawing *drawing, const char *name, const struct cell *cell,
                           size_t i)
{
    const struct shown_cell value = terminal_value(drawing->table, cell, i);
    const size_t screen = screen_or_endless(), name_width = strlen(name) + 1;
    struct buffer *field = &drawing->field;

    field->size = 0;
    put_format(field, "%s ", name);
    labels_put(field, &drawing->table->labels[i],
               (struct screen_label){label_kind(&drawing->header->columns[i]),
                                     screen > name_width ? screen - name_width : 1,
                                     .text = value.text});
    put_format(field, "%s%s", value.unit[0] ? " " : "", value.unit);
    if (screen_width(buffer_span(&drawing->line)) + 3 + screen_width(buffer_span(field)) > screen)
        end_line(drawing, STYLE_DIM);
    else
        put_separator(&drawing->line);
    put_span(&drawing->line, buffer_span(field));
}

static void draw_caption(struct drawing *drawing)
{
    const struct terminal_table *table = drawing->table;
    struct buffer dropped = {0};
    struct cell value = cell_decimal(table->total);

    put_string(&drawing->line, table->writer->view->name);
    if (drawing->layout->has_shares && !table->totals_differ)
        add_to_caption(drawing, "total", &value, drawing->layout->subject);
    for (size_t i = 0; i < drawing->header->count; i++) {
        const struct column_layout *column = &drawing->layout->columns[i];

        if (column->placement == PLACE_CAPTION) {
            unpack_cells(buffer_span(&column->first), &value, 1);
            add_to_caption(drawing, drawing->header->columns[i].name, &value, i);
        } else if (column->placement == PLACE_NO_ROOM) {
            put_format(&dropped, "%s%s", dropped.size ? ", " : "",
                       drawing->header->columns[i].name);
        }
    }
    value = cell_text(buffer_span(&dropped));
    if (dropped.size)
        add_to_caption(drawing, "no room for", &value, drawing->layout->subject);
    end_line(drawing, STYLE_DIM);
    buffer_free(&dropped);
}

static void pad(struct drawing *drawing, size_t used, size_t width)
{
    put_repeated(&drawing->line, ' ', used < width ? width - used : 0);
}

static void draw_titles(struct drawing *drawing)
{
    const struct layout *layout = drawing->layout;

    pad(drawing, 0, layout->has_gutter ? GUTTER_WIDTH : 0);
    for (size_t i = 0; i < drawing->header->count; i++) {
        const struct column_layout *column = &layout->columns[i];
        const struct span title = span_of(drawing->header->columns[i].name);

        if (column->placement != PLACE_COLUMN)
            continue;
        if (column->has_text)
            pad(drawing, put_cut(&drawing->line, title, column->width, CUT_MIDDLE), column->width);
        else
            put_right_aligned(&drawing->line, title, column->width);
        if (i == layout->subject && layout->has_shares)
            put_right_aligned(&drawing->line, SPAN("share"), SHARE_WIDTH + 1);
        pad(drawing, 0,
            COLUMN_GAP +
                (i == layout->subject && layout->chart_width ? layout->chart_width + 1 : 0));
    }
    end_line(drawing, STYLE_BOLD);
}

/* The signature, file and object that belong to a function's column, if they found no room. */
static struct span hidden_detail(struct drawing *drawing, size_t function)
{
    const char *owner = drawing->header->columns[function].name;

    drawing->detail.size = 0;
    for (size_t i = 0; i < drawing->header->count; i++) {
        struct span name = span_of(drawing->header->columns[i].name);

        if (drawing->layout->columns[i].placement == PLACE_NO_ROOM &&
            (strcmp(owner, "function") == 0 ||
             (lex_literal(&name, owner) && lex_char(&name, '_'))) &&
            is_one_of(name, "signature file object")) {
            const struct span text = cell_text_at(drawing->cells, (int)i);

            put_escaped(&drawing->detail, span_is(name, "signature") ? text : base_name(text),
                        ESCAPE_TERMINAL);
            put_char(&drawing->detail, ' ');
        }
    }
    return buffer_span(&drawing->detail);
}

static size_t indentation(const struct drawing *drawing, size_t i)
{
    const struct tree_outline *outline = &drawing->table->outline;

    return (int)i == outline->function ? outline_width(outline, drawing->cells) : 0;
}

/* A heading has two labels at most, of which a function gets the larger part. */
static struct screen_label label_at(struct drawing *drawing, size_t i)
{
    const struct column_layout *column = &drawing->layout->columns[i];
    const size_t indent = indentation(drawing, i);
    struct screen_label label = {label_kind(&drawing->header->columns[i]),
                                 column->width > indent ? column->width - indent : 0,
                                 .text = terminal_cell(drawing->table, drawing->cells, i).text};

    if (column->placement == PLACE_HEADING)
        label.width = screen_or_endless() / 10 * (label.kind == LABEL_FUNCTION ? 6 : 3);
    if (label.kind == LABEL_FUNCTION)
        label.detail = hidden_detail(drawing, i);
    return label;
}

static void draw_text(struct drawing *drawing, size_t i, const char *style)
{
    const struct screen_label label = label_at(drawing, i);

    drawing->field.size = 0;
    if (indentation(drawing, i)) {
        put_outline(&drawing->field, &drawing->table->outline, drawing->cells, drawing->row);
        put_styled(&drawing->line, buffer_span(&drawing->field), STYLE_DIM);
        drawing->field.size = 0;
    }
    labels_put(&drawing->field, &drawing->table->labels[i], label);
    put_styled(&drawing->line, buffer_span(&drawing->field), style);
    pad(drawing, screen_width(buffer_span(&drawing->field)), label.width);
}

static void draw_number(struct drawing *drawing, size_t i)
{
    const struct column_layout *column = &drawing->layout->columns[i];
    const struct shown_cell shown = terminal_cell(drawing->table, drawing->cells, i);

    put_right_aligned(&drawing->line, shown.text, column->width - column->unit_width);
    if (column->unit_width) {
        put_format(&drawing->line, " %s", shown.unit);
        pad(drawing, screen_width(span_of(shown.unit)) + 1, column->unit_width);
    }
}

/* Among several trees, each is drawn to its own scale. */
static double full_bar(const struct drawing *drawing)
{
    const struct terminal_table *table = drawing->table;

    return decimal_to_double(table->outline.kind == OUTLINE_TREE && table->totals_differ &&
                                     drawing->total.units
                                 ? drawing->total
                                 : table->largest);
}

static void draw_share_and_chart(struct drawing *drawing)
{
    const struct layout *layout = drawing->layout;
    const struct cell *cost = &drawing->cells[layout->subject];
    const double value = decimal_to_double(cell_number(cost));
    const bool is_beyond = exceeds_total(drawing->table, cell_number(cost), drawing->total);
    const char *style = STYLE_CYAN;

    if (layout->has_shares && drawing->total.units && cost->kind == CELL_NUMBER && !is_beyond) {
        put_fixed(&drawing->line, value != 0 ? value * 100 / decimal_to_double(drawing->total) : 0,
                  SHARE_WIDTH, 1);
        put_char(&drawing->line, '%');
    } else if (layout->has_shares) {
        pad(drawing, 0, SHARE_WIDTH + 1);
    }
    if (value < 0 || strcmp(drawing->header->columns[layout->subject].name, "delta") == 0)
        style = value < 0 ? STYLE_GREEN : STYLE_RED;
    if (!layout->chart_width)
        return;
    put_char(&drawing->line, ' ');
    if (layout->longest_series)
        put_sparkline(&drawing->line,
                      cell_text_at(drawing->cells + drawing->header->count, NOTE_SERIES),
                      layout->chart_width, style);
    else
        put_bar(&drawing->line, is_beyond ? 0 : value / full_bar(drawing), layout->chart_width,
                style);
}

static void draw_heading(struct drawing *drawing)
{
    for (size_t i = 0; i < drawing->header->count; i++) {
        if (drawing->layout->columns[i].placement != PLACE_HEADING ||
            drawing->cells[i].kind == CELL_EMPTY)
            continue;
        if (drawing->line.size)
            put_separator(&drawing->line);
        if (drawing->cells[i].kind == CELL_NUMBER)
            put_format(&drawing->line, "%s ", drawing->header->columns[i].name);
        labels_put(&drawing->line, &drawing->table->labels[i], label_at(drawing, i));
    }
    if (drawing->line.size)
        end_line(drawing, STYLE_YELLOW);
}

/* A block is the rows that have the same heading or focus. In a listing, lines may be left out. */
static void draw_break(struct drawing *drawing)
{
    const struct tree_outline *outline = &drawing->table->outline;
    const int64_t line =
        outline->kind == OUTLINE_LISTING ? cell_number(&drawing->cells[outline->line]).units : 0;

    drawing->block.size = 0;
    for (size_t i = 0; i < drawing->header->count; i++)
        if (drawing->layout->columns[i].placement == PLACE_HEADING ||
            (outline->kind == OUTLINE_PEEK &&
             strcmp(drawing->header->columns[i].name, "focus") == 0))
            put_packed_cells(&drawing->block, &drawing->cells[i], 1);
    if (!span_equal(buffer_span(&drawing->block), buffer_span(&drawing->last_block))) {
        if (drawing->row)
            end_line(drawing, NULL);
        draw_heading(drawing);
        buffer_set(&drawing->last_block, buffer_span(&drawing->block));
    } else if (line > drawing->last_line && line - 1 > drawing->last_line) {
        put_string(&drawing->line, output_has_unicode() ? "  \u22ee" : "  ...");
        end_line(drawing, STYLE_DIM);
    }
    drawing->last_line = line;
}

static void draw_row(struct drawing *drawing)
{
    const struct layout *layout = drawing->layout;
    const bool is_marked = drawing->cells[drawing->header->count + NOTE_MARK].kind != CELL_EMPTY;
    const bool stands_out =
        is_marked || outline_stands_out(&drawing->table->outline, drawing->cells);

    draw_break(drawing);
    if (layout->has_gutter && stands_out)
        put_styled(&drawing->line, is_marked ? SPAN("! ") : SPAN("* "), STYLE_BOLD ";" STYLE_RED);
    else if (layout->has_gutter)
        pad(drawing, 0, GUTTER_WIDTH);
    for (size_t i = 0; i < drawing->header->count; i++) {
        if (layout->columns[i].placement != PLACE_COLUMN)
            continue;
        if (layout->columns[i].has_text)
            draw_text(drawing, i, stands_out ? STYLE_BOLD : NULL);
        else
            draw_number(drawing, i);
        if (i == layout->subject)
            draw_share_and_chart(drawing);
        pad(drawing, 0, COLUMN_GAP);
    }
    end_line(drawing, NULL);
}

/* Takes a whole row off the spool's bytes. */
static bool lex_row(struct drawing *drawing, struct span *rest)
{
    struct row_head head;

    if (rest->size < sizeof head)
        return false;
    memcpy(&head, rest->data, sizeof head);
    if (rest->size - sizeof head < head.size)
        return false;
    lex_take(rest, sizeof head);
    unpack_cells(lex_take(rest, head.size), drawing->cells, drawing->header->count + NOTE_COUNT);
    drawing->total = head.total;
    return true;
}

static void compare_labels(struct drawing *drawing, struct span rows)
{
    const struct column_layout *columns = drawing->layout->columns;

    while (lex_row(drawing, &rows))
        for (size_t i = 0; i < drawing->header->count; i++)
            if (cell_has_text(&drawing->cells[i]) &&
                (columns[i].placement == PLACE_COLUMN || columns[i].placement == PLACE_HEADING))
                labels_add(&drawing->table->labels[i], label_at(drawing, i));
    for (size_t i = 0; i < drawing->header->count; i++)
        labels_tell_apart(&drawing->table->labels[i]);
}

static void draw_rows(struct drawing *drawing)
{
    struct input *in = spool_read(&drawing->table->spool);

    compare_labels(drawing, input_peek(in, COMPARED_BYTES));
    for (struct row_head head; input_peek(in, sizeof head).size >= sizeof head; drawing->row++) {
        memcpy(&head, in->next, sizeof head);

        struct span row = input_peek(in, sizeof head + head.size);

        if (!lex_row(drawing, &row))
            break;
        draw_row(drawing);
        input_skip(in, sizeof head + head.size);
    }
    input_close(in);
}

static void draw_legend(struct drawing *drawing)
{
    const struct terminal_table *table = drawing->table;
    struct buffer *legend = &drawing->field;

    legend->size = 0;
    put_outline_legend(legend, &table->outline);
    if (table->has_estimates)
        put_string(legend, "~ estimated: the profile does not measure this cost\n");
    if (table->writer->mark.size) {
        put_string(legend, "! ");
        put_escaped(legend, buffer_span(&table->writer->mark), ESCAPE_TERMINAL);
    }
    for (struct span rest = buffer_span(legend), line; lex_line(&rest, &line);) {
        put_cut(&drawing->line, line, screen_or_endless(), CUT_END);
        end_line(drawing, STYLE_DIM);
    }
}

void terminal_draw(struct terminal_table *table)
{
    const struct header *header = table->writer->header;
    struct drawing drawing = {table, &table->layout, header,
                              .cells = ecalloc(header->count + NOTE_COUNT, sizeof(struct cell))};
    const int function = table->outline.function;

    layout_fit(&table->layout, output_width());
    if (function != NO_COLUMN) {
        const struct column_layout *names = &table->layout.columns[function];

        outline_fit(&table->outline, names->width < names->widest ? names->width : SIZE_MAX);
    }
    if (table->writer->has_header) {
        draw_caption(&drawing);
        draw_titles(&drawing);
    }
    draw_rows(&drawing);
    if (table->writer->has_header && drawing.row)
        draw_legend(&drawing);
    free(drawing.cells);
    buffer_free(&drawing.line);
    buffer_free(&drawing.field);
    buffer_free(&drawing.detail);
    buffer_free(&drawing.block);
    buffer_free(&drawing.last_block);
}
