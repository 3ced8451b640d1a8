/* The threads and filters of a printed report. */
#ifndef DMT_CAT_PRINTED_THREADS_H
#define DMT_CAT_PRINTED_THREADS_H

#include "dmt-cat/printed/grammar.h"

/* Starts zeroed but for the profile, which is borrowed. */
struct printed_threads {
    struct trace *profile;
    enum { NO_TABLE, THREAD_TABLE, WAIT_TABLE } table;
    struct names filter_names, thread_names;
    uint32_t *thread_of_name; /* the first that has it */
    size_t name_capacity;
    bool has_ended;     /* the next section has begun */
    uint32_t filter;    /* of the wait table */
    size_t next_thread; /* whose row should follow there */
};

/* Takes a line about threads or filters, and ignores others. */
void threads_line(struct printed_threads *threads, enum trace_line_kind kind,
                  const struct trace_line *row);

/* Fills in the times that no row needed to give, and frees what was gathered. */
void threads_finish(struct printed_threads *threads);

#endif
