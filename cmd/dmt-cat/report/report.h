/* A profile in dmtracedump's own layouts. */
#ifndef DMT_CAT_REPORT_REPORT_H
#define DMT_CAT_REPORT_REPORT_H

#include "dmt-cat/profile.h"

/* The text report. */
void put_report(struct buffer *out, const struct trace *profile);
struct trace_sink *report_sink(struct trace *profile);

/* Calls `present` once the profile is complete, arcs included. */
struct trace_sink *whole_profile_sink(struct trace *profile, void (*present)(const struct trace *));

/* The list of records that `dmtracedump -o` prints. */
struct trace_sink *dump_sink(struct trace *profile);

#endif
