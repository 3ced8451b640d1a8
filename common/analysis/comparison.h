/* Two operands, each read once and broken down by the same terms. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "profile/breakdown.h"

enum { OLD, NEW, SIDE_COUNT };
enum { MOST_TERMS = 3 };

struct side {
    const char *operand;
    struct span snapshot; /* its half of --snapshot A,B; else empty */
    struct buffer name;   /* for messages */
    struct facts facts;
    struct breakdown breakdowns[MOST_TERMS]; /* by terms */
};

struct comparison {
    const struct command *command;
    struct side sides[SIDE_COUNT];
    struct breakdown_terms terms[MOST_TERMS]; /* the first decide what readers are asked */
    size_t term_count;
    bool is_gate;                     /* then a side must be flawless */
    const struct reader_info *reader; /* of the profiles; NULL while there are only tables */
};

/* Takes --cost, --by, --view and --snapshot from the command. It must not move until it is closed.
 */
void comparison_open(struct comparison *comparison, const struct command *command, const char *old,
                     const char *new);
void comparison_close(struct comparison *comparison);

/* Also breaks the sides down in this way, where they have the columns. */
void comparison_add_terms(struct comparison *comparison, const char *cost, const char *by);

/* False, after a message, unless both were read whole and are of one kind. */
bool comparison_load(struct comparison *comparison);

#endif
