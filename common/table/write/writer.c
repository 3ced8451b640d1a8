/* The formats that write each row as it comes: TSV, CSV, JSON Lines and Markdown. */
#include "table/write/writer.h"

#include "text/digits.h"
#include "text/lex.h"

/* Copies text that is not empty, and tests it on the way. NULL if it needs an escape. */
static char *copy_plain(char *to, struct span text)
{
    const size_t half = WORD_SIZE / 2;
    uint64_t special = text.data[0] == '"';

    if (text.size >= WORD_SIZE) {
        /* The last word overlaps the one before it. */
        for (size_t at = 0; at + WORD_SIZE < text.size; at += WORD_SIZE) {
            special |= word_has_special(word_load(text.data + at), '\\');
            memcpy(to + at, text.data + at, WORD_SIZE);
        }
        special |= word_has_special(word_load(span_end(text) - WORD_SIZE), '\\');
        memcpy(to + text.size - WORD_SIZE, span_end(text) - WORD_SIZE, WORD_SIZE);
    } else if (text.size >= half) {
        uint32_t first, last;

        memcpy(&first, text.data, half);
        memcpy(&last, span_end(text) - half, half);
        special |= word_has_special((uint64_t)first << 32 | last, '\\');
        memcpy(to, &first, half);
        memcpy(to + text.size - half, &last, half);
    } else {
        for (size_t at = 0; at < text.size; at++)
            special |= word_has_special(EACH_BYTE((unsigned char)(to[at] = text.data[at])), '\\');
    }
    return special ? NULL : to + text.size;
}

/* The usual kinds of cell, written without a call. NULL for any other. */
static char *write_plain_cell(char *to, const struct cell *cell)
{
    if (cell->kind == CELL_TEXT)
        return copy_plain(to, cell->text);
    if (cell->kind == CELL_NUMBER && cell->number.scale == 0 && cell->number.units >= 0)
        return write_count(to, (uint64_t)cell->number.units);
    if (cell->kind == CELL_ADDRESS)
        return write_address(to, cell->address);
    return cell->kind == CELL_EMPTY ? to : NULL;
}

static void add_tsv(struct sheet *sheet, const struct cell *cells, struct decimal total)
{
    struct buffer *const out = sheet->out;

    (void)total;
    for (const struct cell *cell = cells, *end = cells + sheet->header->count; cell < end; cell++) {
        const size_t room = DIGITS_ROOM + 1 + (cell->kind == CELL_TEXT ? cell->text.size : 0);
        char *const start = buffer_reserve(out, room);
        const size_t size = out->size;
        char *const after = write_plain_cell(start, cell);

        if (after) {
            *after = '\t';
            out->size = size + (size_t)(after + 1 - start);
        } else {
            put_cell(out, cell, ESCAPE_TSV);
            put_char(out, '\t');
        }
    }
    out->data[out->size - 1] = '\n';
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
