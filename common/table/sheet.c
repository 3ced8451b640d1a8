/* The formats that write each row as it comes: TSV, CSV, JSON Lines and Markdown. */
#include "table/sheet.h"

#include "text/lex.h"

static void add_tsv(struct sheet *sheet, const struct cell *cells, struct decimal total)
{
    const size_t count = sheet->header->count;

    (void)total;
    for (size_t i = 0; i < count; i++) {
        put_cell(sheet->out, &cells[i], ESCAPE_TSV);
        put_char(sheet->out, i + 1 < count ? '\t' : '\n');
    }
}

static bool needs_csv_quotes(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == ',' || text.data[i] == '"' || text.data[i] == '\n' ||
            text.data[i] == '\t')
            return true;
    return is_blank(text.data[0]) || is_blank(text.data[text.size - 1]);
}

static void put_csv_text(struct buffer *out, const struct cell *cell)
{
    const char *quote = needs_csv_quotes(cell->text) ? "\"" : "";

    put_string(out, quote);
    /* A spreadsheet would run such text as a formula. */
    if (span_find_byte(SPAN("=+-@'"), cell->text.data[0]))
        put_char(out, '\'');
    put_cell(out, cell, ESCAPE_CSV);
    put_string(out, quote);
}

static void add_csv(struct sheet *sheet, const struct cell *cells, struct decimal total)
{
    const size_t count = sheet->header->count;

    (void)total;
    for (size_t i = 0; i < count; i++) {
        if (cell_has_text(&cells[i]))
            put_csv_text(sheet->out, &cells[i]);
        else
            put_cell(sheet->out, &cells[i], ESCAPE_CSV);
        put_char(sheet->out, i + 1 < count ? ',' : '\n');
    }
}

static void add_jsonl(struct sheet *sheet, const struct cell *cells, struct decimal total)
{
    (void)total;
    for (size_t i = 0; i < sheet->header->count; i++) {
        const char *quote = cells[i].kind == CELL_EMPTY || cells[i].kind == CELL_NUMBER ? "" : "\"";

        put_string(sheet->out, i ? ",\"" : "{\"");
        put_string(sheet->out, sheet->header->columns[i].name);
        put_string(sheet->out, cells[i].kind == CELL_EMPTY ? "\":null" : "\":");
        put_string(sheet->out, quote);
        put_cell(sheet->out, &cells[i], ESCAPE_JSON);
        put_string(sheet->out, quote);
    }
    put_string(sheet->out, "}\n");
}

static void add_markdown(struct sheet *sheet, const struct cell *cells, struct decimal total)
{
    (void)total;
    for (size_t i = 0; i < sheet->header->count; i++) {
        put_string(sheet->out, i ? " | " : "| ");
        put_cell(sheet->out, &cells[i], ESCAPE_MARKDOWN);
    }
    put_string(sheet->out, " |\n");
}

static void put_markdown_header(const struct sheet *sheet)
{
    put_string(sheet->out, "| ");
    put_header(sheet->out, sheet->header, " | ");
    put_string(sheet->out, " |\n");
    for (size_t i = 0; i < sheet->header->count; i++) {
        const struct column *column = &sheet->header->columns[i];
        const bool is_number = column->role != ROLE_LABEL || column->meaning == MEANS_ORDINAL;

        put_string(sheet->out, is_number ? "| ---: " : "| --- ");
    }
    put_string(sheet->out, "|\n");
}

void sheet_begin(struct sheet *sheet, enum table_format format, const char *title,
                 const struct header *header, struct buffer *out)
{
    *sheet = (struct sheet){.title = title, .header = header, .out = out};
    if (format == AS_TERMINAL) {
        terminal_begin(sheet);
    } else if (format == AS_JSONL) {
        sheet->add = add_jsonl;
    } else if (format == AS_MARKDOWN) {
        sheet->add = add_markdown;
        if (!settings.no_header)
            put_markdown_header(sheet);
    } else {
        sheet->add = format == AS_CSV ? add_csv : add_tsv;
        if (!settings.no_header) {
            put_header(out, header, format == AS_CSV ? "," : "\t");
            put_char(out, '\n');
        }
    }
}

void sheet_end(struct sheet *sheet)
{
    if (sheet->terminal)
        terminal_end(sheet);
}
