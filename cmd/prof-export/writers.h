/* The formats. Each writes one whole file to output(). */
#ifndef PROF_EXPORT_WRITERS_H
#define PROF_EXPORT_WRITERS_H

#include "analysis/prune.h"
#include "profile/call_tree.h"
#include "text/measure.h"

struct document {
    struct measure measure;
    struct whole_measure whole;        /* for the formats without decimals */
    const char *title;                 /* the operands */
    const struct call_tree *tree;      /* for the formats that hold stacks */
    const struct pruned_graph *pruned; /* for the others */
};

void write_folded(const struct document *document);
void write_svg(const struct document *document);
void write_pprof(const struct document *document);
void write_speedscope(const struct document *document);
void write_callgrind(const struct document *document);

#endif
