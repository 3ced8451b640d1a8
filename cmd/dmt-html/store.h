/* The tables of all inputs, in memory. Each distinct text and stack is kept once. */
#ifndef DMT_HTML_STORE_H
#define DMT_HTML_STORE_H

#include "cli/command.h"
#include "profile/load/table_kind.h"
#include "profile/stacks.h"

/* Between the two files in the name of a comparison. */
#define ARROW " \xe2\x86\x92 "

struct stored_table {
    struct store *store;
    struct header header;
    uint32_t origin; /* the text that names its input */
    size_t operand;  /* counted from 0 */

    const char *note;      /* for the reader of the page, or NULL */
    const char *compared;  /* in a comparison, the cost's column if that is known; else NULL */
    struct cell totals[2]; /* likewise its old and new totals, else empty */

    uint32_t row_count;
    int64_t *values; /* row by row: a number's units, a text's id or a stack's node */
    uint8_t *tags;   /* a number's scale, or what else the value is */
    size_t value_capacity, tag_capacity;
};

/* Nodes of the store's stacks. Starts zeroed; the owner frees `nodes`. */
struct path {
    uint32_t *nodes;
    size_t count, capacity;
};

struct store {
    const struct settings *settings;
    uint64_t top;       /* the most rows that the page shows of a table */
    struct arena arena; /* for what must last as long as the tables */
    struct names texts;
    struct stacks stacks;

    struct stored_table **tables;
    size_t count, capacity;
};

void store_open(struct store *store, const struct settings *settings, uint64_t top);
void store_close(struct store *store);

/* The store owns the table. The header and the name are copied. */
struct stored_table *store_add_table(struct store *store, const struct header *header,
                                     struct span origin);

void table_add_row(struct stored_table *table, const struct cell *cells);

/* NO_COLUMN if there is none; the functions below take that for a column of empty cells. */
int table_column(const struct stored_table *table, const char *name);

/* Whether it has all of these columns, separated by spaces. */
bool table_has(const struct stored_table *table, const char *names);

/* A stack gives an empty CELL_STACK: use table_id. */
struct cell table_cell(const struct stored_table *table, uint32_t row, int column);

/* A text's id in store->texts, a stack's node in store->stacks, or NO_ID. */
uint32_t table_id(const struct stored_table *table, uint32_t row, int column);

/* The cell's text, or "". */
struct span table_text(const struct stored_table *table, uint32_t row, int column);

/* Replaces `path` with the nodes from a stack's own outwards, without the root. */
void store_path(const struct store *store, uint32_t node, struct path *path);

/* The name of the node's innermost frame. */
struct span store_frame(const struct store *store, uint32_t node);

#endif
