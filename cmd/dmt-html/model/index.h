/* A profile's functions and cycles in the order of the page, each with its row and its lines. */
#ifndef DMT_HTML_MODEL_INDEX_H
#define DMT_HTML_MODEL_INDEX_H

#include "analysis/peek.h"
#include "dmt-html/model/sheet.h"
#include "profile/load/line_table.h"

struct index_entry {
    const struct cell *row; /* its first in the table of functions, or NULL */
    uint32_t row_count;     /* above 1 for namesakes that the calls do not tell apart */
    bool has_namesakes;     /* among the profile's functions */
    uint32_t number;        /* the N of its anchor, #mN */
    uint32_t place;         /* the better of its places in the two tables; NO_ID if filtered out */
};

/* Starts zeroed, and is empty then. Functions go by their ids in the profile's graph. */
struct function_index {
    struct profile *profile;
    struct peek peek;
    bool has_inclusive;

    uint32_t count;
    struct index_entry *entries;
    uint32_t *ranked;    /* by inclusive cost */
    uint32_t *of_row;    /* NO_ID for a row that is no function */
    struct lists lines;  /* by function: places in the line table */
    struct names cycles; /* as flame graphs name them, the costliest first */
    uint32_t *of_cycle;  /* its first member */
    uint32_t *cycle_of;  /* by component; NO_ID if it is none that is shown */
    int64_t *entering; /* likewise what the calls into it cost, if they are estimates; else NULL */
};

/* Borrows the finished profile and `rows`, which are sorted. Numbers the functions by rank. */
void index_open(struct function_index *index, struct profile *profile, const struct slice *rows,
                const struct filter_settings *filter);
void index_add_lines(struct function_index *index, const struct line_table *table);
void index_add_cycles(struct function_index *index);
void index_close(struct function_index *index);

/* The columns that name the function of a table's row. */
struct function_columns name_columns(const struct header *header, const char *column);
struct function_name name_in_row(const struct cell *row, struct function_columns columns);

/* As callgraph_find, but a bare name that several functions have means none of them. */
uint32_t index_find(const struct function_index *index, struct function_name name,
                    bool is_file_certain);

static inline struct cell index_cost(const struct function_index *index, int64_t cost)
{
    return cell_decimal((struct decimal){cost, index->profile->measure.scale});
}

/* These two are empty where the profile does not tell. */
struct cell index_self(const struct function_index *index, uint32_t function);
struct cell index_inclusive(const struct function_index *index, uint32_t function);

/* The inclusive cost of the function's cycle. */
struct cell index_cycle_cost(const struct function_index *index, uint32_t function);

/* Its place in `cycles`, or NO_ID. */
static inline uint32_t index_cycle(const struct function_index *index, uint32_t function)
{
    return index->cycle_of ? index->cycle_of[index->profile->graph.cycles.of_node[function]]
                           : NO_ID;
}

#endif
