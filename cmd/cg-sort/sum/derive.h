/* Functions or calls from a table of stacks. One that recurs in a stack counts once. */
#ifndef CG_SORT_SUM_DERIVE_H
#define CG_SORT_SUM_DERIVE_H

#include "cg-sort/sum/summary.h"

struct derivation;

/* Whether the summary wants such rows, and the table has only stacks to make them of. */
bool can_derive(const struct summary *summary, const struct header *header);

/* The arguments are borrowed, the header only while its rows are added. */
struct derivation *derivation_open(struct summary *summary, struct input *in);
bool derivation_begin_table(struct derivation *derivation, const struct header *stacks);
void derivation_add(struct derivation *derivation, const struct cell *cells);

/* Hands the sums to the summary, if they are wanted after all; and frees the derivation. */
void derivation_close(struct derivation *derivation, bool is_wanted);

#endif
