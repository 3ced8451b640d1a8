/* stack-cat's tables. */
#ifndef STACK_CAT_VIEWS_H
#define STACK_CAT_VIEWS_H

#include "stack-cat/recording.h"

enum { FUNCTIONS, STACKS, CALLS, LINES, THREADS, META };

extern const struct view views[];

/* Those of the chosen views that the samples sum, as samples_open takes them. */
unsigned chosen_tables(void);

/* The row of recording_pass_on. Both leave recording->stack_rows open. */
void write_stack(struct recording *recording, struct span frames, size_t shared);

/* The stacks must have been folded. */
void write_views(struct recording *recording);

#endif
