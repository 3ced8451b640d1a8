/* A finished profile as the rows of a view. Faults are reported. */
#ifndef PROF_TREE_VIEWS_H
#define PROF_TREE_VIEWS_H

#include "analysis/tree.h"

void write_tree(const struct view *view, struct profile *profile,
                const struct tree_request *request);
void write_peek(const struct view *view, const struct profile *profile,
                const struct stack_settings *settings);

#endif
