/* What an input says about itself, in its meta table. */
#ifndef PROFILE_FACTS_H
#define PROFILE_FACTS_H

#include "profile/source.h"

struct facts {
    struct row_sink sink;
    struct names sources; /* of the reports that it holds */
    struct buffer clock;  /* that its times are by, if it says */
    bool is_cut_off;      /* by its own account */

    int source_column, value_column;
};

void facts_open(struct facts *facts);
void facts_close(struct facts *facts);

/* Adds the row's source, if it has one. */
void note_source(struct names *sources, const struct cell *cells, int column);

#endif
