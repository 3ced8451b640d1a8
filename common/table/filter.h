/* Which rows are kept. */
#ifndef TABLE_FILTER_H
#define TABLE_FILTER_H

#include "table/cell.h"
#include "table/header.h"

/* One --where COL=RE. */
struct condition {
    char *column;
    struct pattern *pattern;
    struct condition *next;
};

/* Each is NULL when not given. */
struct filter_settings {
    struct pattern *match, *exclude, *threads;
    struct condition *conditions;
};

/* The settings, bound to one header. One that is about a column it lacks is not applied. */
struct filter {
    const struct filter_settings *settings; /* borrowed, as is the header */
    const struct header *header;
    int *condition_columns, thread_column;
    bool tests_names, is_active;
    struct buffer scratch;
};

void filter_open(struct filter *filter, const struct filter_settings *settings,
                 const struct header *header);
bool filter_keeps(struct filter *filter, const struct cell *cells);
void filter_close(struct filter *filter);

/* For a tool that filters before it has rows. */
bool filter_keeps_function(const struct filter_settings *settings, struct span name);

/* "match" or "exclude" if one of those was given, else NULL. */
const char *filter_on_names(const struct filter_settings *settings);

/* Whether --match and --exclude have anything to test in such rows. */
bool header_has_functions(const struct header *header);

#endif
