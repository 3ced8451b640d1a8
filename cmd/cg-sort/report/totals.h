/* All inputs summed for the report: by file and function, and by line. */
#ifndef CG_SORT_REPORT_TOTALS_H
#define CG_SORT_REPORT_TOTALS_H

#include "cg-sort/report/page.h"

#include <time.h>

/* Its spans last until totals_close. */
struct run {
    struct span source, command, descriptions;
    bool has_time;
    struct timespec time; /* when its file was written */
};

struct report_totals {
    struct names names;
    struct events events;
    int64_t totals[LIMIT_EVENTS];
    struct tally pairs;      /* by struct pair: file and function */
    struct line_lists lines; /* by file; only for annotation */
    struct tally files;      /* by file: the sum of those lines */
    struct pairs originals;  /* each file, with a name that it had before renaming */
    struct run *runs;
    size_t run_count, run_capacity;
    bool has_failed;
};

/* Also fills in `request`, which then delivers to the sums. */
void totals_open(struct report_totals *sums, const struct settings *settings, bool keeps_lines,
                 struct cg_request *request);
void totals_close(struct report_totals *sums);

/* For --diff: what has been added so far is to be taken from what follows. */
void totals_negate(struct report_totals *sums);

/* Call when all has been added. */
void totals_finish(struct report_totals *sums);

static inline struct span totals_text(const struct report_totals *sums, uint32_t name)
{
    return sums->names.items[name];
}

#endif
