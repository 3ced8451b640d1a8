/* Rows kept to be sorted, costliest first. */
#ifndef TABLE_RANKING_H
#define TABLE_RANKING_H

#include "base/memory.h"
#include "table/cell.h"
#include "table/header.h"

struct ranked_row {
    struct decimal cost; /* column 1, here so that sorting seldom leaves this array */
    struct decimal total;
    struct cell *cells;
    uint64_t arrival;
};

enum { MOST_SORT_KEYS = 16 };

/* Set the first four members, and zero the rest. */
struct ranking {
    const struct header *header; /* borrowed */
    uint64_t limit;              /* only so many are kept */
    bool ties_by_labels;         /* else by arrival */

    const char *sort;  /* columns that come before the first, as in --sort; or NULL */
    size_t note_count; /* more cells, which follow those of the header's columns */

    int keys[MOST_SORT_KEYS];
    size_t key_count;
    struct ranked_row *rows;
    size_t count, capacity;
    uint64_t arrivals;
    bool is_full; /* rows[limit - 1] is the least that can stay */
    struct arena arena;
};

/* The order of --sort: costs by falling magnitude, and labels rising, run9 before run10. */
int compare_for_sort(const struct cell *a, const struct cell *b, enum column_role role);

/* Copies the cells and their text. */
void ranking_add(struct ranking *ranking, const struct cell *cells, struct decimal total);

/* Sorts the rows and cuts them to the limit. */
void ranking_sort(struct ranking *ranking);

void ranking_free(struct ranking *ranking);

#endif
