/* The one model between readers and consumers: a cost, by stack and in a call graph. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "profile/call_tree.h"
#include "profile/source.h"
#include "table/sum_rules.h"
#include "text/measure.h"

/* The tables that a profile is made of. */
enum profile_part { STACK_PART, FUNCTION_PART, CALL_PART, PART_COUNT };

struct profile_request {
    const char *cost; /* a column's name; NULL for the first */
    bool wants_graph; /* else only stacks will do */
    bool
        keeps_rows_apart; /* they are of one report, so two with the same names are two functions */
};

/* Where a table names a function. Any but the name may be NO_COLUMN. */
struct function_columns {
    int name, signature, file, object;
};

struct profile {
    struct row_sink sink;
    struct profile_request request;
    struct measure measure; /* its name is set by profile_finish */
    struct names texts;     /* of the functions' keys */
    struct stacks stacks;
    struct callgraph graph;  /* if it was wanted; whole after profile_finish */
    enum profile_part basis; /* the tables that gave the self costs; likewise */
    uint32_t last_function;  /* that a row of functions was added to */
    bool is_refused;

    struct callgraph calls;     /* between the keys as the table has them */
    char *costs[PART_COUNT];    /* the column taken from each kind of table */
    bool is_seen[PART_COUNT];   /* in any operand */
    bool is_missed[PART_COUNT]; /* in an operand that has self costs */
    struct sum_rules rules;
    struct provenance provenance;
    struct {
        const char *name;
        struct buffer labels[PART_COUNT]; /* of its first table of each kind */
        bool has_tables;
    } operand;
    struct {
        enum profile_part part;
        int self, inclusive, stack, count, recursive_count;
        struct function_columns ends[2];
        struct input *in;
    } table;
};

/* The profile must not move until it is closed. */
void profile_open(struct profile *profile, struct profile_request request);
void profile_close(struct profile *profile);

/* Adds an operand's costs. Faults are reported. */
void profile_load(struct profile *profile, struct source *source, const char *operand);

/* The same for a table that is at hand. Add its rows if the first returns true. */
bool profile_begin_table(struct profile *profile, const struct header *header, struct span source);
void profile_add_row(struct profile *profile, const struct cell *cells);

/* After the last row. False, with a message by then, if there is nothing to show. */
bool profile_finish(struct profile *profile);

static inline struct span profile_text(const struct profile *profile, uint32_t text)
{
    return profile->texts.items[text];
}

#endif
