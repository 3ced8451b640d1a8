/*
 * What a terminal draws instead of the columns that give rows a structure. It follows from the
 * columns that the view declares, as long as the rows come in the tool's own order.
 */
#ifndef TABLE_WRITE_OUTLINE_H
#define TABLE_WRITE_OUTLINE_H

#include "collections/names.h"
#include "table/write/layout.h"
#include "table/write/writer.h"

enum outline_kind {
    OUTLINE_NONE,
    OUTLINE_INDENTED, /* depth: plain indentation, since some rows may lack their parents */
    OUTLINE_TREE,     /* incl_*, depth: lines from each node to its children */
    OUTLINE_PEEK,     /* role, focus: a block for each function, between its callers and callees */
    OUTLINE_LISTING,  /* line, text: source code under headings */
    OUTLINE_ASSEMBLY, /* instruction: machine code under headings */
};

struct tree_outline {
    enum outline_kind kind;
    int depth, role, function, line, inclusive; /* columns, or NO_COLUMN */
    size_t deepest;
    size_t level_width, most_levels; /* deeper levels start again at the left */

    struct buffer has_sibling; /* a bit for each row: whether its parent has a later child */
    uint64_t *path;            /* the rows that lead to this one, by depth */
    size_t path_size, path_capacity;

    struct names functions; /* of a listing */
    double *peaks;          /* the costliest line of each */
    size_t peak_capacity;
};

/* Also takes from the layout the columns that it stands for. */
void outline_open(struct tree_outline *outline, const struct table_writer *writer,
                  struct layout *layout);

/* Call with each row, numbered from 0; then outline_fit; then put_outline with each row again. */
void outline_measure(struct tree_outline *outline, const struct cell *cells, uint64_t row);
void outline_fit(struct tree_outline *outline, size_t name_width);

/* What goes before the row's name, and its width. Before outline_fit, that is the most it needs. */
void put_outline(struct buffer *out, struct tree_outline *outline, const struct cell *cells,
                 uint64_t row);
size_t outline_width(const struct tree_outline *outline, const struct cell *cells);

/* A listing's hot line, or the function that a block is about. */
bool outline_stands_out(const struct tree_outline *outline, const struct cell *cells);

/* A line for each thing that needs explaining. */
void put_outline_legend(struct buffer *out, const struct tree_outline *outline);

void outline_close(struct tree_outline *outline);

#endif
