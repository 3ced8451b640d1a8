/* The report of cg_annotate 3.21 and later. */
#ifndef CG_SORT_REPORT_REPORT_H
#define CG_SORT_REPORT_REPORT_H

#include "cg-sort/report/totals.h"

#include "cli/command.h"

struct report_options {
    const char *show, *sort; /* events separated by commas, or NULL for all */
    double threshold;
    bool shows_shares, annotates;
    uint64_t context;
    const struct command *command;
    /* The groups whose options the report repeats, ending with NULL; or NULL for all. */
    const struct option_group *const *echoed;
};

/* Writes nothing if the sums are empty or have failed. */
void report_write(const struct report_totals *sums, const struct report_options *options);

#endif
