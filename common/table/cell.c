#include "table/cell.h"

#include "text/lex.h"
#include "text/number.h"

int cell_compare(const struct cell *a, const struct cell *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->kind == CELL_NUMBER)
        return decimal_compare(a->number, b->number);
    if (a->kind == CELL_ADDRESS)
        return (a->address > b->address) - (a->address < b->address);
    return a->kind == CELL_EMPTY ? 0 : span_compare(a->text, b->text);
}

void put_cell(struct buffer *out, const struct cell *cell, enum escape_style style)
{
    switch (cell->kind) {
    case CELL_EMPTY:
        break;
    case CELL_NUMBER:
        put_decimal(out, cell->number, 0);
        break;
    case CELL_ADDRESS:
        put_address(out, cell->address);
        break;
    case CELL_TEXT:
        put_escaped(out, cell->text, style);
        break;
    case CELL_STACK:
        put_escaped_stack(out, cell->text, style);
        break;
    }
}

struct span cell_plain_text(const struct cell *cell, struct buffer *scratch)
{
    if (cell->kind == CELL_TEXT)
        return cell->text;
    scratch->size = 0;
    put_cell(scratch, cell, ESCAPE_TERMINAL);
    return buffer_span(scratch);
}

/* A cell is its kind, its scale and one word: the value, or the size of the text that follows. */
enum { PACKED_HEAD_SIZE = 2 + sizeof(uint64_t) };

void put_packed_cells(struct buffer *out, const struct cell *cells, size_t count)
{
    for (const struct cell *cell = cells; cell < cells + count; cell++) {
        char *head = buffer_reserve(out, PACKED_HEAD_SIZE);
        uint64_t word = (uint64_t)cell_number(cell).units;

        if (cell->kind == CELL_ADDRESS)
            word = cell->address;
        else if (cell_has_text(cell))
            word = cell->text.size;
        head[0] = (char)cell->kind;
        head[1] = (char)cell_number(cell).scale;
        memcpy(head + 2, &word, sizeof word);
        out->size += PACKED_HEAD_SIZE;
        if (cell_has_text(cell))
            put_span(out, cell->text);
    }
}

struct span unpack_cells(struct span packed, struct cell *cells, size_t count)
{
    for (struct cell *cell = cells; cell < cells + count; cell++) {
        const char *head = lex_take(&packed, PACKED_HEAD_SIZE).data;
        uint64_t word;

        memcpy(&word, head + 2, sizeof word);
        cell->kind = (enum cell_kind)head[0];
        if (cell->kind == CELL_ADDRESS)
            cell->address = word;
        else if (cell_has_text(cell))
            cell->text = lex_take(&packed, (size_t)word);
        else
            cell->number = (struct decimal){(int64_t)word, head[1]};
    }
    return packed;
}
