/* A profile as tables. */
#ifndef DMT_CAT_VIEWS_H
#define DMT_CAT_VIEWS_H

#include "dmt-cat/profile.h"
#include "table/write/view.h"

enum { FUNCTIONS, CALLS, THREADS, FILTERS, STACKS, EVENTS, SLICES, META, VIEW_COUNT };

extern const struct view views[VIEW_COUNT + 1];

/* Writes the chosen views. */
struct trace_sink *views_sink(struct trace *profile);

#endif
