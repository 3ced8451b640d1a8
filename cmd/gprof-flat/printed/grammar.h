/* The lines of a printed report, told apart by their leading words and never by their columns. */
#ifndef GPROF_FLAT_PRINTED_GRAMMAR_H
#define GPROF_FLAT_PRINTED_GRAMMAR_H

#include "base/decimal.h"
#include "gprof-flat/report/layout.h"

enum gprof_line_kind {
    LINE_OTHER,
    LINE_FLAT_TITLE, /* opens a GNU report */
    LINE_BSD_TITLE,  /* opens a BSD report */
    LINE_INDEX_TITLE,
    LINE_SAMPLE,
    LINE_GRANULARITY,
    LINE_FLAT_HEADING,
    LINE_GRAPH_HEADING,
    LINE_MULTIPLES, /* "(K) (K)" below a heading */
    LINE_DECORATION,
    LINE_RULE,
    LINE_SPONTANEOUS,
    LINE_INDEX_ENTRIES,
    /* The rest are rows. */
    LINE_FLAT_ROW,
    LINE_GRAPH_ROW,
};

/* In a label, 0 is no index. These stand for sprof's index 0, and for that of its <UNKNOWN>. */
enum { INDEX_ZERO = INT32_MAX, INDEX_UNKNOWN = INT32_MAX - 1 };

static inline int64_t index_as_printed(int64_t index)
{
    return index == INDEX_ZERO ? 0 : index;
}

/* A time that is not known. */
#define NO_FIGURE ((struct decimal){-1, 0})

static inline bool is_known(struct decimal figure)
{
    return figure.units >= 0;
}

/* The numbers of a row, as in struct flat_line and struct graph_line, but exact. */
struct flat_figures {
    struct decimal percent, cumulative, self, self_per_call, total_per_call;
    int64_t calls;
};

struct graph_figures {
    enum graph_line_kind kind;
    struct decimal percent, self, children;
    int64_t calls, more_calls;
};

/* Only the members for the line's kind are set. Spans point into the line. */
struct gprof_line {
    struct flat_figures flat;
    struct graph_figures graph;
    struct row_label label;
    int64_t leading_index; /* of a primary line; 0 if it is cut */
    struct span rest;      /* of a heading or a remark, after the words that identify it */
};

/* For paste/paste.h; `parsed` is a struct gprof_line. */
int classify_line(struct span body, void *parsed);

/*
 * A count and a name. Prose and numbered lines look like that too, so classify_line takes it for a
 * row only when it ends in an index.
 */
bool parse_inner_arc(struct span body, struct gprof_line *parsed);

/* For a line that starts as a row does: whether a number is too large. */
bool has_huge_number(struct span body);

/* Takes the index and the cycle off the end of a name. */
struct row_label parse_label(struct span text);

/* The power of ten that a prefix such as 'm' or 'K' stands for. */
bool prefix_exponent(char prefix, int *exponent);

/* A name from gprof -l: "main (prog.c:12 @ 4011a6)". The line is 0 for any other name. */
struct place {
    struct span function, file;
    int64_t line;
};

struct place split_place(struct span name);

#endif
