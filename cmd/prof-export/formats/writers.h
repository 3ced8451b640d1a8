/* The formats. Each writes one whole file to output(). */
#ifndef PROF_EXPORT_FORMATS_WRITERS_H
#define PROF_EXPORT_FORMATS_WRITERS_H

#include "prof-export/graph.h"
#include "prof-export/measure.h"

struct document {
    struct measure measure;
    struct whole_measure whole; /* for the formats without decimals */
    const char *title;          /* the operands */
    double min_share;
    const struct tree *tree;   /* for the formats that hold stacks */
    const struct graph *graph; /* pruned, for the others */
};

void write_folded(const struct document *document);
void write_svg(const struct document *document);
void write_pprof(const struct document *document);
void write_speedscope(const struct document *document);
void write_callgrind(const struct document *document);
void write_dot(const struct document *document);

#endif
