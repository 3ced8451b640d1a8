/*
 * Sums the rows of any tables by chosen labels, so that no sum is silently wrong:
 *
 * - Costs add. An empty cell adds nothing, and a sum of nothing is empty.
 * - Inclusive costs add over runs of the same function, line or call, and are otherwise left empty.
 * - A cycle as a whole is left out where it would be added to its members.
 * - Ratios are left empty where rows merge.
 * - Adding up snapshots or depths of one profile, or shares of several reports, is refused.
 *
 * A group belongs to one thread at a time.
 */
#ifndef TABLE_GROUP_H
#define TABLE_GROUP_H

#include "io/input.h"
#include "table/cell.h"
#include "table/header.h"

struct group;

/* As `by`: all labels of the first table. */
#define GROUP_BY_ALL "*"

/* `by` is labels separated by commas, or NULL for all of the first table's but source. */
struct group *group_open(const char *by);
/* The same for a tool whose user cannot choose the labels, and so is not told to. */
struct group *group_open_fixed(const char *by);
void group_close(struct group *group);

/*
 * Announces the table whose rows follow; both arguments are borrowed while they do. Its costs join
 * those of earlier tables. The input's own name stands in for a missing source column. False, after
 * an error about `in`, if the table lacks a label, without `by` has others than the first, or
 * brings too many columns.
 * For a tool's own rows, where only a sum can go wrong, `in` may be NULL.
 */
bool group_begin_table(struct group *group, const struct header *header, struct input *in);

/*
 * `unrenamed` is the row before table/rename.h, or `cells` again: functions that only share a new
 * name are not the same. False, after an error the first time, once the group has failed.
 */
bool group_add(struct group *group, const struct cell *cells, const struct cell *unrenamed);

/* Where the last row went; SIZE_MAX if it was left out. */
size_t group_last_row(const struct group *group);

/* The row keeps its number and labels, and its sums start again. */
void group_clear_row(struct group *group, size_t row);

/* Changes the sign of all so far, so that what is added next gives a difference. */
void group_negate(struct group *group);

/* A sum was refused or overflowed. The rows then mean nothing. */
bool group_has_failed(const struct group *group);

/* Costs, then labels; no columns before the first table. Changes when a table begins. */
const struct header *group_header(const struct group *group);
size_t group_cost_count(const struct group *group);

/* Rows are numbered from 0 in order of first appearance. */
size_t group_row_count(const struct group *group);

/* Fills in one cell for each column. Their text lasts until group_close. */
void group_row(const struct group *group, size_t row, struct cell *cells);

/* The same for one cost, and for the labels alone. */
struct cell group_cost(const struct group *group, size_t row, size_t column);
void group_labels(const struct group *group, size_t row, struct cell *labels);

/* Whether the row is a cycle as a whole, whose costs are in other rows too. */
bool group_row_repeats(const struct group *group, size_t row);

/* The row with these labels, one for each of the group's; false if there is none. */
bool group_find(struct group *group, const struct cell *labels, size_t *row);

#endif
