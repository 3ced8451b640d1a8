/* The call graph of gprof's report, from a recording. */
#ifndef GPROF_FLAT_REPORT_CALL_GRAPH_H
#define GPROF_FLAT_REPORT_CALL_GRAPH_H

#include "gprof-flat/gmon/graph.h"

/* `names` is by node. Call it outside any job. */
void write_call_graph(const struct gprof_graph *graph, const struct span *names, bool with_unused);

#endif
