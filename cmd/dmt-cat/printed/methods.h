/* The methods of a printed report, whose rows repeat each other and may be missing. */
#ifndef DMT_CAT_PRINTED_METHODS_H
#define DMT_CAT_PRINTED_METHODS_H

#include "dmt-cat/printed/grammar.h"

/* Starts zeroed but for the profile, which is borrowed. */
struct printed_methods {
    struct trace *profile;
    struct pairs indices; /* each printed [index], and 0 */
    struct mention *mentions;
    size_t mention_capacity;
    struct names spellings;
    struct buffer group;

    /* The block of the inclusive profile that is being read. */
    bool has_subject;
    uint32_t subject;
    struct printed_relative *relatives; /* before the subject, its callers; after it, its callees */
    size_t relative_count, relative_capacity;
    uint32_t next_index; /* of the block that should follow */
    bool has_gaps, has_ended;
};

/* Whether the row gives its index a new method or time, and so is another report's. */
bool methods_contradicts(const struct printed_methods *methods, enum trace_line_kind kind,
                         const struct trace_line *row);

/* Takes a line about methods, and ignores others. */
void methods_line(struct printed_methods *methods, enum trace_line_kind kind,
                  const struct trace_line *row);

/* Lines were left out here. */
void methods_gap(struct printed_methods *methods);

/* Works out what follows from the rows, notes what is missing, and frees the rest. */
void methods_finish(struct printed_methods *methods);

#endif
