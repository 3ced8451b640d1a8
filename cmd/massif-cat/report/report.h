/* ms_print's report, byte for byte. */
#ifndef MASSIF_CAT_REPORT_REPORT_H
#define MASSIF_CAT_REPORT_REPORT_H

#include "cli/command.h"
#include "massif-cat/profile.h"

struct ms_print_layout {
    double threshold; /* percent */
    uint64_t width, height;
    const struct command *command;     /* the report repeats its operands, ... */
    const struct option_group *echoed; /* ... and its options of this group */
};

/* Borrows both arguments. */
struct heap_sink *report_sink(const struct heap_profile *profile,
                              const struct ms_print_layout *options);

/* The graph of total against time, with its axes. There is at least one snapshot. */
void put_graph(struct buffer *out, const struct snapshot *snapshots, size_t count,
               struct span time_unit, const struct ms_print_layout *options);

#endif
