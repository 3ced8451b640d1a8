/* One cost of a profile, summed by chosen labels: what is compared with another profile. */
#ifndef PROFILE_LOAD_BREAKDOWN_H
#define PROFILE_LOAD_BREAKDOWN_H

#include "profile/load/facts.h"
#include "profile/stacks.h"
#include "table/group.h"

/* What several breakdowns are measured by. The first table fills in what was left open. */
struct breakdown_terms {
    struct buffer cost, by;
    bool has_cost, has_by;
    bool is_by_home;  /* `file` is where a function begins, as in a saved table; else each line's */
    bool is_optional; /* a table without these columns is passed over in silence */
    struct stacks stacks; /* in the groups, a stack is the number of its node here */
    struct buffer stack;
};

/* Either name may be NULL. The second form takes them from --cost and --by. */
void breakdown_terms_open(struct breakdown_terms *terms, const char *cost, const char *by);
void breakdown_terms_of(struct breakdown_terms *terms, const struct command *command);
void breakdown_terms_close(struct breakdown_terms *terms);

/*
 * What to ask the open operand's reader for these terms, with its meta view. It borrows from
 * `storage`, and leaves the options from the second on unset.
 */
struct question breakdown_question(struct breakdown_terms *terms, const struct source *source,
                                   struct buffer *storage);

struct breakdown {
    struct row_sink sink;
    struct breakdown_terms *terms;
    const char *name;     /* for messages */
    int64_t snapshot;     /* the one to take from a table; UNKNOWN for all */
    struct group *group;  /* its one cost is column 0; NULL until a table was taken */
    struct buffer costs;  /* all that could have been chosen */
    struct names sources; /* of its rows, if they have that column */
    bool has_failed;
    bool has_homes; /* its table lists functions under the files where they begin */

    struct buffer labels; /* the first table's */
    struct header header; /* the cost, then the labels */
    int *places;          /* of those in the table */
    int source_column, snapshot_column;
    struct cell *cells; /* a row of those, and the same row before renaming */
    const struct source *source;
};

/* Makes the stacks among a row's `labels` text again, which lasts until the next call. */
void breakdown_spell_stacks(const struct breakdown *breakdown, struct cell *labels);

/* Borrows the terms and the name. */
void breakdown_open(struct breakdown *breakdown, struct breakdown_terms *terms, const char *name);
void breakdown_close(struct breakdown *breakdown);

#endif
