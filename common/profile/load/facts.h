/* What an input says about itself, in its meta table: is it whole, and how many runs is it? */
#ifndef PROFILE_LOAD_FACTS_H
#define PROFILE_LOAD_FACTS_H

#include "profile/load/source.h"

/* About one source. Each text is an id in facts->texts, and 0 if the source does not say. */
struct source_facts {
    uint32_t loss; /* why it is not whole */
    uint32_t run;  /* from 1, and shared by the files of one process; 0 for what is no profile */

    uint32_t clock, totals_only; /* as in struct facts, and so are the next two */
    bool has_true_total;
    int64_t unattributed;

    uint32_t skipped, process[2], piece[2];
};

struct facts {
    struct row_sink sink;
    struct names sources, texts;
    struct source_facts *of; /* by source; `loss` and `run` are whole after facts_finish */
    uint32_t run_count;
    uint64_t stated_losses; /* how many rows so far said that a source is not whole */
    struct buffer clock;    /* that its times are by, if it says */
    bool has_cut_stacks;

    /* Where a heap's rows are those of another snapshot than the one that was meant. */
    bool has_true_total;
    int64_t true_total, unattributed;
    uint32_t totals_only; /* why its rows name no function, or 0 */

    size_t capacity;
    int source_column, value_column;
};

void facts_open(struct facts *facts);
void facts_close(struct facts *facts);

/* After the last row. */
void facts_finish(struct facts *facts);

/* The first source that is not whole, or NO_ID. */
uint32_t facts_first_loss(const struct facts *facts);

/* Adds the row's source, if it has one. Returns its id, or NO_ID. */
uint32_t note_source(struct names *sources, const struct cell *cells, int column);

/* A table has only the names of its sources to tell its runs by: this part of each. */
struct span run_of_source(struct span name);
size_t count_runs_by_name(const struct names *sources);

#endif
