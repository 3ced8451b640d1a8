/* Two operands, each read once and broken down by the same terms. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "profile/load/breakdown.h"
#include "profile/profile.h"

enum { OLD, NEW, SIDE_COUNT };
enum { MOST_TERMS = 3 };

struct side {
    const char *operand;
    struct span snapshot; /* its half of --snapshot A,B; else empty */
    struct buffer name;   /* for messages */
    struct facts facts;
    struct breakdown breakdowns[MOST_TERMS]; /* by terms */
    struct profile profile; /* unfiltered; loaded where inclusive costs are tested row by row */
    bool has_graph;         /* that profile is there, and finished */
};

struct comparison {
    const struct command *command;
    struct side sides[SIDE_COUNT];
    struct breakdown_terms terms[MOST_TERMS]; /* the first decide what readers are asked */
    size_t term_count;
    bool is_gate;             /* then each side must be whole, and as many runs as the other */
    bool tests_rows;          /* the gate does, and not the total */
    bool is_filtered;         /* so the rows are not all of the profile */
    bool are_rows_comparable; /* false if a side has only a total, which a gate may test */
    const struct reader_info *reader; /* of the profiles; NULL while there are only tables */
};

/* A usage error unless these two can be read, in one view. */
void check_sides(const struct command *command, const char *old, const char *new);

/* Whether the command leaves rows out, so that they are not all of the profile. */
bool filters_rows(const struct command *command);

/* Takes --cost, --by, --view and --snapshot from the command. It must not move until closed. */
void comparison_open(struct comparison *comparison, const struct command *command, const char *old,
                     const char *new);
void comparison_close(struct comparison *comparison);

/* Also breaks the sides down in this way, where they have the columns. */
void comparison_add_terms(struct comparison *comparison, const char *cost, const char *by);

/* False, after a message, unless both were read whole and are of one kind. */
bool comparison_load(struct comparison *comparison);

#endif
