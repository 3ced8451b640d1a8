/*
 * One cost of many runs, summed by chosen labels: a row's cost in each run. The runs are the
 * operands in the order given, the members of a folder or archive in natural order, a table's
 * sources, or the snapshots of a single heap profile.
 */
#ifndef PROFILE_SERIES_SERIES_H
#define PROFILE_SERIES_SERIES_H

#include "profile/load/breakdown.h"

/* A row that a run has, without knowing its cost. One that it lacks costs 0. */
#define NO_COST INT64_MIN

struct series_run {
    struct span source; /* an operand, where it came from one */
    int64_t snapshot;   /* or UNKNOWN */
    /* A heap's rows may stand in for a larger snapshot that has no tree. */
    bool has_true_total;
    int64_t unattributed;
};

/* Read-only once it is loaded. Each cost is a whole number of 10^-scale. */
struct series {
    const char *cost; /* the column's name */
    struct series_run *runs;
    size_t run_count;
    struct header labels; /* of a row */
    size_t row_count;     /* chosen or not */
    int64_t *totals;      /* by run: of all rows, whatever --match and --exclude choose */
    int64_t *chosen_totals;
    int scale;
    bool is_of_snapshots; /* the runs are moments of one profile */
    bool has_total;       /* else rows overlap, and the largest stands in for their sum */

    /* Private. */
    bool is_total_chosen;
    bool do_pieces_add; /* a row's costs in one part, which did not come together */
    struct series_loader *loader;
    struct group *group; /* numbers the rows, and has their labels */
    struct series_row *rows;
    struct series_part *parts;
    size_t row_capacity, part_count, part_capacity;
};

struct series_request {
    const struct command *command;
    struct breakdown_terms *terms; /* series that are to be compared share them */
    const char *kept;              /* as for source_start, beside "cost by" */
    bool splits_snapshots;         /* of a lone heap profile, unless --snapshot picks one */
};

/*
 * Reads the operands. A run that is damaged or lacks the cost is named in an error and left out.
 * False, after a message, if no run is left. Close the series either way; until then it must not
 * move, and it borrows the command and the terms.
 */
bool series_load(struct series *series, struct series_request request, const char *const *operands,
                 size_t count);
void series_close(struct series *series);

/* Whether two series are of one kind of profile and by one clock; else an error says so. */
bool series_are_comparable(const struct series *a, const struct series *b);

/* Stands for the total, the function (all), in the next three. */
#define TOTAL_ROW SIZE_MAX

/* Whether the row passes --match and --exclude. */
bool series_is_chosen(const struct series *series, size_t row);

/* Fills in one cost for each run. False if one is beyond the limit, which loading rules out. */
bool series_costs(const struct series *series, size_t row, int64_t *costs);

/* Fills in one cell for each label. Their text lasts until the next call. */
void series_labels(const struct series *series, size_t row, struct cell *labels);

/* The row that has the labels of `row` in another series of the same terms; false if none has. */
bool series_find(const struct series *series, const struct series *other, size_t row,
                 size_t *found);

static inline struct cell series_cell(const struct series *series, int64_t cost)
{
    return cost == NO_COST ? cell_empty() : cell_decimal((struct decimal){cost, series->scale});
}

#endif
