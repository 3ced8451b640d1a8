/* All inputs summed for the report: by file and function, and by line. */
#ifndef CG_SORT_REPORT_TOTALS_H
#define CG_SORT_REPORT_TOTALS_H

#include "cg-sort/profile.h"

#include <time.h>

/* Its spans last until ledger_close. */
struct run {
    struct span source, command, descriptions;
    bool has_time;
    struct timespec time; /* when its file was written */
};

struct ledger {
    struct names names;
    uint32_t events[LIMIT_EVENTS];
    size_t width; /* 0 before the first profile */
    int64_t totals[LIMIT_EVENTS];
    struct tally pairs;     /* by struct pair: file and function */
    struct tally lines;     /* by struct pair: file and line; only for annotation */
    struct pairs originals; /* each file, with a name that it had before renaming */
    struct run *runs;
    size_t run_count, run_capacity;
    bool has_failed;
};

/* Also fills in `request`, which then delivers to the ledger. */
void ledger_open(struct ledger *ledger, bool keeps_lines, struct request *request);
void ledger_close(struct ledger *ledger);

/* For --diff: what has been added so far is to be taken from what follows. */
void ledger_negate(struct ledger *ledger);

static inline struct span ledger_text(const struct ledger *ledger, uint32_t name)
{
    return ledger->names.items[name];
}

#endif
