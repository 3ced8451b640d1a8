/* A recording's samples by source line. */
#ifndef GPROF_FLAT_GMON_LINES_H
#define GPROF_FLAT_GMON_LINES_H

#include "gprof-flat/gmon/graph.h"

struct line_key {
    uint32_t function, file; /* the file is "" if unknown */
    int32_t line;            /* 0 if unknown */
};

struct line_samples {
    struct tally samples; /* shares, by a struct line_key */
    struct names files;
};

/* A function's lines add up to its samples. There are none, after an error, if it cannot tell. */
void lines_count(struct line_samples *lines, const struct gprof_graph *graph,
                 const struct executable *executable, struct span source);
void lines_free(struct line_samples *lines);

#endif
