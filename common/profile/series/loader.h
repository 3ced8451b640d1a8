/* How a series is kept and loaded. Private to this folder. */
#ifndef PROFILE_SERIES_LOADER_H
#define PROFILE_SERIES_LOADER_H

#include "profile/series/series.h"

/* The rows of one source and snapshot in one input. A run is the parts of one process. */
struct series_part {
    struct span source;
    int64_t snapshot;
    uint32_t input;
    uint32_t run;   /* NO_ID if it is left out */
    uint32_t costs; /* the text that lists what its table has instead of the cost; or NO_ID */
    bool has_cost;  /* in any row */
};

struct series_row {
    struct buffer entries; /* varints, so that memory follows the costs that there are */
    bool is_pending;       /* the group holds a sum that is not among them yet */
    bool is_chosen;
};

/* A table, or all that a reader wrote. Its parts are neighbours. */
struct series_input {
    struct span name;
    uint32_t operand;
    bool is_table, is_damaged;
    bool is_ranked; /* its costs only fall, so the order of its rows is not that of the runs */
    /* A reader's: the sources that it was the first to describe. */
    uint32_t first_fact, end_of_facts;
    bool has_failed;
};

struct series_loader {
    struct row_sink sink;
    struct series *series;
    struct series_request request;
    struct breakdown breakdown;
    struct facts facts;
    const struct reader_info *reader; /* of the profiles; NULL while there are only tables */
    struct span clock;
    bool has_own_filter; /* --match and --exclude choose among the finished rows */
    struct names texts;
    struct series_input *inputs;
    size_t input_count, input_capacity;

    /* While an input is read. */
    struct series_input input;
    uint64_t earlier_losses;
    struct decimal last_cost;
    int source_column, snapshot_column;
    uint32_t other_costs; /* as in a part, for the current table */
    struct names part_keys;
    uint32_t part;
    bool has_table;
    uint32_t *pending;
    size_t pending_count, pending_capacity;
    struct buffer scratch;
};

/* Notes a row's cost in a part. */
void series_append(struct series *series, size_t row, uint32_t part, struct cell cost);

/* Puts the parts in order and into runs. False, after a message, if there can be no series. */
bool series_find_runs(struct series_loader *loader);

/* After that, chooses rows and adds up the totals. False, after a message, on overflow. */
bool series_add_up(struct series *series, const struct filter_settings *filter);

#endif
