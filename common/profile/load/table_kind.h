/* What a table is, by its columns. */
#ifndef PROFILE_LOAD_TABLE_KIND_H
#define PROFILE_LOAD_TABLE_KIND_H

#include "table/header.h"

enum table_kind {
    TABLE_META,
    TABLE_DIFF,
    TABLE_SNAPSHOTS,
    TABLE_FILTERS,
    TABLE_STACKS,
    TABLE_EVENTS,
    TABLE_TREE,
    TABLE_CALLS,
    TABLE_LOOPS,
    TABLE_REGIONS,
    TABLE_GRAPH, /* functions, and whole cycles beside their members */
    TABLE_INSTRUCTIONS,
    TABLE_LINES,
    TABLE_FUNCTIONS,
    TABLE_FILES,
    TABLE_THREADS,
    TABLE_OTHER,
    TABLE_KIND_COUNT,
};

enum table_kind table_kind(const struct header *header);

/* The same by its labels alone, for which a diff of stacks is a table of stacks. */
enum table_kind table_subject(const struct header *header);

/* Whether one cost may be in several rows: a tree's levels, whole cycles, a trace's filters. */
bool table_rows_overlap(const struct header *header);

/*
 * The column of the cost with this name, or for NULL of the first, if it adds up. Else NO_COLUMN,
 * and an error about `place` unless that is NULL.
 */
int table_cost(const struct header *header, const char *name, const char *place);

/* False for a label that says when or where a row was recorded, and so differs between two runs. */
bool is_lasting_label(const struct column *column);

/*
 * Two views of one profile would count each cost twice. `first` keeps the labels of the first table
 * it sees. For a table with others this gives false, and a warning about `place` unless NULL.
 */
bool is_first_view(struct buffer *first, const struct header *header, const char *place);

#endif
