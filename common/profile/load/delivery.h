/* The tables that answer one question, on their way to the sinks. Private to this folder. */
#ifndef PROFILE_LOAD_DELIVERY_H
#define PROFILE_LOAD_DELIVERY_H

#include "profile/load/source.h"

struct delivery {
    struct source *source;
    struct row_sink *const *sinks;
    const char *late;
    /* About the current table. */
    struct filter_settings choosing;
    struct filter on_functions, on_runs;
    int source_column; /* NO_COLUMN unless it needs rewriting */
    int stack_column;
    struct cell *cells;
    struct buffer source_name, stack;
};

/* Hands on the input's rows, renamed and filtered. The context is the delivery. */
void deliver_tables(struct input *in, void *context);
void delivery_free(struct delivery *delivery);

/* Notes the options that apply to such a table. */
void source_mark_table(struct source *source, const struct header *header);

#endif
