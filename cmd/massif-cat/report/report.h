/* ms_print's report, byte for byte. */
#ifndef MASSIF_CAT_REPORT_REPORT_H
#define MASSIF_CAT_REPORT_REPORT_H

#include "cli/command.h"
#include "massif-cat/profile.h"

struct report_options {
    double threshold; /* percent */
    uint64_t width, height;
    const struct command *command;     /* the report repeats its operands, ... */
    const struct option_group *echoed; /* ... and its options of this group */
};

/* Borrows both arguments. */
struct sink *report_sink(const struct profile *profile, const struct report_options *options);

/* The graph of total against time, with its axes. There is at least one snapshot. */
void put_graph(struct buffer *out, const struct snapshot *snapshots, size_t count,
               struct span time_unit, const struct report_options *options);

#endif
