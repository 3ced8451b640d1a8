/* The report of callgrind_annotate. */
#ifndef CG_SORT_CALLGRIND_REPORT_REPORT_H
#define CG_SORT_CALLGRIND_REPORT_REPORT_H

#include "cg-sort/callgrind_report/sums.h"
#include "cg-sort/report/report.h"

/* As bits, and as places among the choices of --tree. */
enum { TREE_CALLERS = 1, TREE_CALLEES = 2 };

struct callgrind_options {
    const struct report_options *layout; /* an event in its `sort` may be followed by :PERCENT */
    const char *threshold;               /* as it was typed */
    bool is_inclusive;
    int tree;
};

/*
 * Finishes the sums, and writes nothing if they are empty or have failed. The command's operands
 * after the first are sources to list.
 */
void callgrind_report_write(struct callgrind_sums *sums, const struct callgrind_options *options);

#endif
