/* One of the two profiles: a single cost, summed by the labels that rows pair up by. */
#ifndef PROF_DIFF_SIDE_H
#define PROF_DIFF_SIDE_H

#include "profile/source.h"
#include "table/group.h"
#include "table/rename.h"

/* What both sides are measured by. The first table fills in what the user left open. */
struct terms {
    struct buffer cost, by;
    bool has_cost, has_by;
    const char *tool; /* that reads the profiles; NULL while there are only tables */
    bool is_gate;
};

/* Starts zeroed, but for the first two members. */
struct side {
    const char *operand;
    struct span snapshot; /* its half of --snapshot A,B; else empty */

    struct buffer name;   /* for messages */
    struct group *group;  /* its one cost is column 0; NULL until a table was taken */
    struct buffer costs;  /* all that --cost could name */
    struct buffer clock;  /* a method trace's */
    struct names sources; /* of the reports that it holds */
    bool is_cut_off;      /* by its own account */
    bool has_failed;

    /* Private: about the table being read. */
    struct buffer labels; /* the first table's */
    struct header header; /* the cost, then the labels */
    int *places;          /* of those in the table */
    struct cell *cells;   /* a row of those, and the same row renamed */
    struct renamer renamer;
    struct buffer stack;
};

/* False if the table is not for this side. Both arguments are borrowed while its rows follow. */
bool side_begin_table(struct side *side, struct terms *terms, const struct header *header,
                      struct input *in);

void side_add(struct side *side, const struct cell *cells);
void side_free(struct side *side);

#endif
