/* The names of perf's events. */
#ifndef PERF_EVENT_H
#define PERF_EVENT_H

#include "base/span.h"

/* "cycles" for cycles:u, cpu_core/cycles/u and cycles/period=1000/. */
struct span plain_event_name(struct span name);

#endif
