/* Time spent in, and waiting for, each filter's windows. Threads and methods are the profile's. */
#ifndef DMT_CAT_TRACE_FILTER_TIMES_H
#define DMT_CAT_TRACE_FILTER_TIMES_H

#include "dmt-cat/filters.h"
#include "dmt-cat/profile.h"

struct waiting;

/* Adds the filters to the profile. Both are borrowed until waiting_close. */
struct waiting *waiting_open(struct trace *profile, const struct filters *filters);

/* For each record, in the file's order: first the time since its thread's last, then its action. */
void waiting_charge(struct waiting *waiting, uint32_t thread, int64_t time);
void waiting_follow(struct waiting *waiting, uint32_t thread, uint32_t method, enum action action);

/* Ends the windows that are still open, and frees `waiting`. */
void waiting_close(struct waiting *waiting);

#endif
