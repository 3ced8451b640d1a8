/* The formats that cg-sort reads, which detect.c knows by their content. */
#ifndef CG_SORT_DETECT_H
#define CG_SORT_DETECT_H

#include "format/format.h"

extern const struct format format_callgrind, format_cg_report;

/* Whether what was taken for a report is the profile itself, pasted. */
bool is_pasted_callgrind(struct span head);

#endif
