/* The threads and filters of a printed report. */
#ifndef DMT_CAT_PRINTED_THREADS_H
#define DMT_CAT_PRINTED_THREADS_H

#include "dmt-cat/printed/grammar.h"

/* Starts zeroed but for the profile, which is borrowed. */
struct roster {
    struct profile *profile;
    enum { NO_TABLE, THREAD_TABLE, WAIT_TABLE } table;
    struct names filter_names, thread_names;
    uint32_t *thread_of_name; /* the first that has it */
    size_t name_capacity;
    bool has_ended;     /* the next section has begun */
    uint32_t filter;    /* of the wait table */
    size_t next_thread; /* whose row should follow there */
};

/* Takes a line about threads or filters, and ignores others. */
void roster_line(struct roster *roster, enum line_kind kind, const struct parsed_line *row);

/* Fills in the times that no row needed to give, and frees the roster. */
void roster_finish(struct roster *roster);

#endif
