/* What decides whether two rows may be added up. Private to table/group.c. */
#ifndef TABLE_SUM_RULES_H
#define TABLE_SUM_RULES_H

#include "collections/names.h"
#include "table/cell.h"
#include "table/header.h"

enum { MOST_WATCHED = 10 };

/* Some columns of a table, whose cells together get one id. */
struct watch {
    int columns[MOST_WATCHED];
    size_t count;
    struct names seen;
    uint32_t last;
};

/* Where the rows of a sum came from. */
struct provenance {
    uint32_t identity; /* their one function or call; NO_ID once inclusive costs are unknown */
    uint32_t report, snapshot, depth; /* of the last; the report is NO_ID before the first */
};

/* Starts zeroed. */
struct sum_rules {
    struct watch identity, report, snapshot, depth;
    bool has_inclusive, has_shares, names_functions;
    bool is_needed; /* by this table */
    const struct header *header;
    struct span unlisted_source; /* of a table without that column */
    struct report_state *reports;
    size_t report_count, report_capacity;
    uint32_t last_report;
    struct buffer key;
};

#define NO_PROVENANCE ((struct provenance){NO_ID, NO_ID, NO_ID, NO_ID})

/* `kept` has the labels that sums are told apart by. The others are borrowed for the table. */
void sum_rules_begin_table(struct sum_rules *rules, const struct header *header,
                           const struct header *kept, struct span source);

/* Notes that the row joins a sum. Returns why it must not, or NULL. */
const char *sum_rules_admit(struct sum_rules *rules, struct provenance *sum, bool is_first,
                            const struct cell *cells);

/* The rows so far are set against those to come, not added to them. */
void sum_rules_forget_reports(struct sum_rules *rules);

void sum_rules_free(struct sum_rules *rules);

#endif
