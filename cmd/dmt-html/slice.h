/* The rows of one table that belong to one profile, and arithmetic on their costs. */
#ifndef DMT_HTML_SLICE_H
#define DMT_HTML_SLICE_H

#include "dmt-html/store.h"

struct slice {
    const struct stored_table *table;
    enum table_kind kind; /* TABLE_OTHER unless it has a section of its own */
    bool is_spare;        /* empty, beside others */
    uint32_t *rows;       /* owned */
    size_t count, capacity;
};

void slice_add_row(struct slice *slice, uint32_t row);

enum table_kind slice_kind(const struct slice *slice);

/* Whether the column has the same value in every row, or no value in any. */
bool slice_is_constant(const struct slice *slice, int column);
bool slice_is_blank(const struct slice *slice, int column);

/* Whether column 1 holds costs, none negative, that add up to something meaningful. */
bool slice_adds_up(const struct slice *slice);

struct cell slice_sum(const struct slice *slice, int column);

/* Puts the rows in order of column 1, largest first. */
void slice_rank(struct slice *slice);

/* A sum that overflows fails the run, and is empty from then on. An empty addend counts as 0. */
void sum_add(struct cell *sum, struct cell addend);

struct ranked {
    struct decimal cost;
    uint32_t index;
};

/* Largest cost first, then by index. */
void rank(struct ranked *items, size_t count);

#endif
