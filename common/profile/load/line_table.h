/* One cost of a profile by function, file and line. */
#ifndef PROFILE_LOAD_LINE_TABLE_H
#define PROFILE_LOAD_LINE_TABLE_H

#include "profile/load/source.h"
#include "table/group.h"

struct costed_line {
    struct cell self, inclusive;
    struct span function, file;
    int64_t line;  /* or UNKNOWN */
    uint32_t rank; /* of its function, from 0 for the costliest */
};

struct line_table {
    struct row_sink sink;
    bool is_optional;     /* may be set: it is no fault if no line is known */
    char *cost;           /* the column's name */
    struct decimal whole; /* of all rows, chosen or not */
    /*
     * After line_table_finish: the lines of the functions that have any. By rank; then by file, the
     * costliest first but headers last; then by line.
     */
    struct costed_line *lines;
    size_t count;

    struct group *group;
    const struct source *source;
    struct header header;
    int *places;
    struct cell *cells;
    struct buffer labels;
    bool has_table, has_failed; /* the former is about the current operand */
};

/* `cost` is NULL for the first. The table must not move until it is closed. */
void line_table_open(struct line_table *table, const char *cost);
void line_table_close(struct line_table *table);

/* Adds an operand's lines. Faults are reported. */
void line_table_load(struct line_table *table, struct source *source, const char *operand);

/* False, with a message by then, if there is nothing to list. */
bool line_table_finish(struct line_table *table);

#endif
