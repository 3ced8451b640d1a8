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

static void add_tsv(struct table_writer *writer, const struct cell *cells, struct decimal total)
{
    struct buffer *const out = writer->out;

    (void)total;
    for (const struct cell *cell = cells, *end = cells + writer->header->count; cell < end;
         cell++) {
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

static void add_csv(struct table_writer *writer, const struct cell *cells, struct decimal total)
{
    const size_t count = writer->header->count;

    (void)total;
    for (size_t i = 0; i < count; i++) {
        if (cell_has_text(&cells[i]))
            put_csv_text(writer->out, &cells[i]);
        else
            put_cell(writer->out, &cells[i], ESCAPE_CSV);
        put_char(writer->out, i + 1 < count ? ',' : '\n');
    }
}

static void add_jsonl(struct table_writer *writer, const struct cell *cells, struct decimal total)
{
    (void)total;
    for (size_t i = 0; i < writer->header->count; i++) {
        const char *quote = cells[i].kind == CELL_EMPTY || cells[i].kind == CELL_NUMBER ? "" : "\"";

        put_string(writer->out, i ? ",\"" : "{\"");
        put_string(writer->out, writer->header->columns[i].name);
        put_string(writer->out, cells[i].kind == CELL_EMPTY ? "\":null" : "\":");
        put_string(writer->out, quote);
        put_cell(writer->out, &cells[i], ESCAPE_JSON);
        put_string(writer->out, quote);
    }
    put_string(writer->out, "}\n");
}

bool writer_note_mark(struct table_writer *writer, const struct cell *cells)
{
    const struct span reason = cell_text_at(cells + writer->header->count, NOTE_MARK);

    if (reason.size)
        buffer_set(&writer->mark, reason);
    return reason.size != 0;
}

static void add_markdown(struct table_writer *writer, const struct cell *cells,
                         struct decimal total)
{
    (void)total;
    put_string(writer->out, writer_note_mark(writer, cells) ? "| **!** " : "| ");
    for (size_t i = 0; i < writer->header->count; i++) {
        put_string(writer->out, i ? " | " : "");
        put_cell(writer->out, &cells[i], ESCAPE_MARKDOWN);
    }
    put_string(writer->out, " |\n");
}

static void put_markdown_header(const struct table_writer *writer)
{
    put_string(writer->out, "| ");
    put_header(writer->out, writer->header, " | ");
    put_string(writer->out, " |\n");
    for (size_t i = 0; i < writer->header->count; i++) {
        const struct column *column = &writer->header->columns[i];
        const bool is_number = column->role != ROLE_LABEL || column->meaning == MEANS_ORDINAL;

        put_string(writer->out, is_number ? "| ---: " : "| --- ");
    }
    put_string(writer->out, "|\n");
}

void writer_begin(struct table_writer *writer, enum table_format format)
{
    if (format == AS_TERMINAL) {
        terminal_begin(writer);
    } else if (format == AS_JSONL) {
        writer->add = add_jsonl;
    } else if (format == AS_MARKDOWN) {
        writer->add = add_markdown;
        if (writer->has_header)
            put_markdown_header(writer);
    } else {
        writer->add = format == AS_CSV ? add_csv : add_tsv;
        if (writer->has_header) {
            put_header(writer->out, writer->header, format == AS_CSV ? "," : "\t");
            put_char(writer->out, '\n');
        }
    }
}

void writer_end(struct table_writer *writer)
{
    if (writer->terminal) {
        terminal_end(writer);
    } else if (writer->mark.size && writer->has_header) {
        put_string(writer->out, "\n**!** ");
        put_escaped(writer->out, buffer_span(&writer->mark), ESCAPE_MARKDOWN);
        put_char(writer->out, '\n');
    }
    buffer_free(&writer->mark);
}
