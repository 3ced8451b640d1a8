/* From the operands' tables to the stacks or the call graph that is exported. */
#ifndef PROF_EXPORT_LOAD_H
#define PROF_EXPORT_LOAD_H

#include "prof-export/graph.h"
#include "prof-export/measure.h"
#include "profile/source.h"
#include "table/rename.h"

enum table_kind { STACK_TABLE, FUNCTION_TABLE, CALL_TABLE, TABLE_KINDS };

struct profile {
    const char *wanted_cost; /* NULL for column 1 */
    bool wants_graph;        /* else only stacks will do */

    struct stacks stacks;
    struct graph functions, calls;
    enum table_kind basis; /* the tables that give the self costs; set by profile_conclude */

    /* Private. */
    int scale;
    char *costs[TABLE_KINDS];    /* the column taken from each kind of table */
    bool is_seen[TABLE_KINDS];   /* in any operand */
    bool is_missed[TABLE_KINDS]; /* in an operand that has self costs */
    struct names snapshots, sources;
    struct renamer renamer;
    bool is_refused;
};

/* Set the first two members before. */
void profile_open(struct profile *profile);
void profile_close(struct profile *profile);

/* Adds an operand's costs. Faults are reported. */
void profile_load(struct profile *profile, struct feed *feed, const char *operand);

/* After the last operand. False, with a message by then, if there is nothing to export. */
bool profile_conclude(struct profile *profile);

/* Borrows from the concluded profile. */
struct measure profile_measure(const struct profile *profile);

#endif
