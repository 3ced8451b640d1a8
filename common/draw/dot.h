/* A call graph for Graphviz. The more a function or a call costs, the redder it is. */
#ifndef DRAW_DOT_H
#define DRAW_DOT_H

#include "analysis/prune.h"
#include "text/measure.h"

void put_dot(struct buffer *out, const struct pruned_graph *pruned, struct measure measure,
             const char *title);

#endif
