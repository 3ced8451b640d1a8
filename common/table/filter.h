/* --match, --exclude and --where. */
#ifndef TABLE_FILTER_H
#define TABLE_FILTER_H

#include "table/cell.h"
#include "table/header.h"

/* The options, bound to one header. An option that is about a column it lacks is not applied. */
struct filter {
    const struct header *header; /* borrowed */
    int *condition_columns;
    bool tests_names, is_active;
    struct buffer scratch;
};

void filter_open(struct filter *filter, const struct header *header);
bool filter_keeps(struct filter *filter, const struct cell *cells);
void filter_close(struct filter *filter);

/* For a tool that filters before it has rows. */
bool filter_keeps_function(struct span name);

/* Whether --match and --exclude have anything to test in such rows. */
bool header_has_functions(const struct header *header);

#endif
