/* One field of a row. A cell borrows its text. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include "base/buffer.h"
#include "base/decimal.h"
#include "text/escape.h"

enum cell_kind { CELL_EMPTY, CELL_NUMBER, CELL_ADDRESS, CELL_TEXT, CELL_STACK };

struct cell {
    enum cell_kind kind;
    union {
        struct decimal number;
        uint64_t address;
        struct span text; /* never escaped; in a stack, FRAME_SEPARATOR is between frames */
    };
};

/* Unknown, which is not 0. */
static inline struct cell cell_empty(void)
{
    return (struct cell){.kind = CELL_EMPTY};
}

static inline struct cell cell_decimal(struct decimal number)
{
    return (struct cell){.kind = CELL_NUMBER, .number = number};
}

static inline struct cell cell_count(int64_t count)
{
    return cell_decimal((struct decimal){count, 0});
}

/* For counts that may be UNKNOWN. */
static inline struct cell cell_if_known(int64_t count)
{
    return count < 0 ? cell_empty() : cell_count(count);
}

static inline struct cell cell_address(uint64_t address)
{
    return (struct cell){.kind = CELL_ADDRESS, .address = address};
}

static inline struct cell cell_text(struct span text)
{
    return (struct cell){.kind = text.size ? CELL_TEXT : CELL_EMPTY, .text = text};
}

static inline struct cell cell_string(const char *string)
{
    return cell_text(span_of(string));
}

static inline struct cell cell_stack(struct span frames)
{
    return (struct cell){.kind = frames.size ? CELL_STACK : CELL_EMPTY, .text = frames};
}

static inline bool cell_has_text(const struct cell *cell)
{
    return cell->kind == CELL_TEXT || cell->kind == CELL_STACK;
}

/* The text in a row's column, which may be NO_COLUMN; "" if there is none. */
static inline struct span cell_text_at(const struct cell *cells, int column)
{
    return column >= 0 && cell_has_text(&cells[column]) ? cells[column].text : SPAN("");
}

/* The cell's number; 0 if it holds none. */
static inline struct decimal cell_number(const struct cell *cell)
{
    return cell->kind == CELL_NUMBER ? cell->number : (struct decimal){0, 0};
}

/* As strcmp: empty first, then numbers and addresses by value, then text bytewise. */
int cell_compare(const struct cell *a, const struct cell *b);

/* Numbers bare, text escaped. */
void put_cell(struct buffer *out, const struct cell *cell, enum escape_style style);

/* The cell as a pattern should see it; may use, and replace the contents of, `scratch`. */
struct span cell_plain_text(const struct cell *cell, struct buffer *scratch);

/* Cells as bytes that hold their own text. Equal cells give equal bytes, so these can be keys. */
void put_packed_cells(struct buffer *out, const struct cell *cells, size_t count);

/* The cells' text points into `packed`. Returns what follows them. */
struct span unpack_cells(struct span packed, struct cell *cells, size_t count);

#endif
