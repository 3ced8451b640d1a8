/* A profile in dmtracedump's own layouts. */
#ifndef DMT_CAT_REPORT_REPORT_H
#define DMT_CAT_REPORT_REPORT_H

#include "dmt-cat/profile.h"

/* The text report. */
void put_report(struct buffer *out, const struct profile *profile);
struct sink *report_sink(struct profile *profile);

/* Calls `present` once the profile is complete, arcs included. */
struct sink *whole_profile_sink(struct profile *profile, void (*present)(const struct profile *));

/* The list of records that `dmtracedump -o` prints. */
struct sink *dump_sink(struct profile *profile);

#endif
