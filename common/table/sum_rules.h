/* The one answer to whether rows may be added up. */
#ifndef TABLE_SUM_RULES_H
#define TABLE_SUM_RULES_H

#include "collections/names.h"
#include "table/cell.h"
#include "table/header.h"

/* gprof's call graph lists a cycle's members and also their sum, which a total must leave out. */
static inline bool is_whole_cycle(struct span name)
{
    return span_starts(name, "<cycle ") && span_ends(name, " as a whole>");
}

/* A percentage of one report, such as cycles_pct. */
bool is_share(const struct column *column);

/* Whether column 1 of rows that all these labels tell apart adds up to a whole. */
bool rows_have_total(const struct header *header);

enum objection { NO_OBJECTION, OTHER_SNAPSHOT, OTHER_DEPTH, OTHER_SHARES };

/* "different ... do not add up", and how to choose rows that do. */
const char *objection_text(enum objection objection);
const char *objection_advice(enum objection objection);

enum { MOST_WATCHED = 16 };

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
    uint32_t occasion, report, snapshot, depth; /* of the last; each is NO_ID before the first */
};

/* Starts zeroed. */
struct sum_rules {
    struct watch identity, report, snapshot, depth;
    struct watch occasion; /* the labels that tell one run or thread of a function from another */
    uint64_t table_count;
    bool has_inclusive, has_shares, names_functions, may_have_namesakes;
    bool is_needed; /* by this table */
    const struct header *header;
    struct span unlisted_source; /* of a table without that column */
    struct report_state *reports;
    size_t report_count, report_capacity;
    uint32_t last_report;
    struct buffer key;
};

#define NO_PROVENANCE ((struct provenance){NO_ID, NO_ID, NO_ID, NO_ID, NO_ID})

/* `kept` has the labels that sums are told apart by. The others are borrowed for the table. */
void sum_rules_begin_table(struct sum_rules *rules, const struct header *header,
                           const struct header *kept, struct span source);

/* The same where one cost of all rows is added up, whatever their labels. */
void sum_rules_begin_total(struct sum_rules *rules, const struct header *header, int cost,
                           struct span source);

/* Notes that the row joins a sum, and returns whether the sum's inclusive costs are still known. */
bool sum_rules_admit_inclusive(struct sum_rules *rules, struct provenance *sum, bool is_first,
                               const struct cell *cells);

/* The same for its other costs, which may be refused. */
enum objection sum_rules_admit(struct sum_rules *rules, struct provenance *sum,
                               const struct cell *cells);

/* The rows so far are set against those to come, not added to them. */
void sum_rules_forget_reports(struct sum_rules *rules);

void sum_rules_free(struct sum_rules *rules);

#endif
