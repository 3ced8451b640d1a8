/* The formats. Each writes one whole file to output(). */
#ifndef PROF_EXPORT_WRITERS_H
#define PROF_EXPORT_WRITERS_H

#include "analysis/prune.h"
#include "analysis/tree.h"

struct document {
    struct measure measure;
    struct whole_measure whole;        /* for the formats without decimals */
    const char *title;                 /* the operands */
    const struct call_tree *tree;      /* for the formats that hold stacks */
    bool has_locations;                /* in its frames */
    const struct pruned_graph *pruned; /* for the others */
    const struct tally *lines;         /* of its functions, by struct source_line */

    /* A flame graph folds its tree itself. That is top down, even if it opens bottom up. */
    const struct call_tree *bottom_up; /* or NULL */
    const struct profile *profile;
    struct function_places *places;
    struct stack_settings folding;
    bool folds_to_fit;
};

void write_folded(const struct document *document);
void write_svg(const struct document *document);
void write_pprof(const struct document *document);
void write_speedscope(const struct document *document);
void write_callgrind(const struct document *document);

/* This one reads the operands itself. */
void write_chrome(const struct command *command);

#endif
