/* A profile as tables. */
#ifndef VIEWS_H
#define VIEWS_H

#include "profile.h"
#include "table/view.h"

enum { FUNCTIONS, CALLS, THREADS, FILTERS, STACKS, EVENTS, META, VIEW_COUNT };

extern const struct view views[VIEW_COUNT + 1];

/* Writes the chosen views. */
struct sink *views_sink(struct profile *profile);

#endif
