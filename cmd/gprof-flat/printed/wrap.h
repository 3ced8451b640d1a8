/* Names that mail or a terminal wrapped, or that were cut at the right edge. */
#ifndef GPROF_FLAT_PRINTED_WRAP_H
#define GPROF_FLAT_PRINTED_WRAP_H

#include "gprof-flat/printed/grammar.h"
#include "paste/join.h"

/* Whether `next` is the rest of a row that has no index yet, and whose name so far is `name`. */
enum continuation name_continues(struct span name, struct span next, const struct wrap *wrap);

/* Whether the name lacks a closing bracket, and so cannot be whole. */
bool has_open_bracket(struct span name);

/* Takes off a remark after the index, or the stump that cropping left of an index or a cycle. */
struct row_label mend_label(struct row_label label);

#endif
