/* A recording as a gmon.out in the GNU form, which is what gprof -s writes. */
#ifndef GPROF_FLAT_GMON_WRITER_H
#define GPROF_FLAT_GMON_WRITER_H

#include "gprof-flat/gmon/graph.h"

/* Replaces the file whole or not at all, and reports a failure. */
void gmon_write(const char *path, const struct gprof_graph *graph,
                const struct executable *executable);

#endif
