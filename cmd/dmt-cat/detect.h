/* The formats that dmt-cat reads, which detect.c knows by their content. */
#ifndef DMT_CAT_DETECT_H
#define DMT_CAT_DETECT_H

#include "format/format.h"

extern const struct format format_method_trace, format_text_trace, format_trace_report;

/* Whether a report is the listing of `dmtracedump -o`. */
bool is_record_listing(struct span head);

#endif
