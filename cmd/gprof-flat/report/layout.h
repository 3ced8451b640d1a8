/* The lines of gprof's report, for figures that were computed here or read from another report. */
#ifndef GPROF_FLAT_REPORT_LAYOUT_H
#define GPROF_FLAT_REPORT_LAYOUT_H

#include "base/buffer.h"

#include <stdint.h>

#define FLAT_TITLE "Flat profile:\n\n"
#define GRAPH_TITLE "\t\t\tCall graph\n\n\n"
#define GRAPH_HEADING "index % time    self  children    called     name\n"
#define SPONTANEOUS "                                                 <spontaneous>\n"
#define RULE "-----------------------------------------------\n"
#define PAGE_BREAK "\f\n"

/* For a count that was not printed. */
enum { UNCOUNTED = -1 };

/* A function as the call graph names it. */
struct row_label {
    struct span name;
    int64_t cycle, index; /* 0 for none */
    bool is_unlisted;     /* it has no entry, so its index is in round brackets */
};

struct flat_line {
    double percent, cumulative, self;
    int64_t calls;
    double self_per_call, total_per_call;
};

enum graph_line_kind {
    GRAPH_PRIMARY,
    GRAPH_MEMBER, /* of a cycle, in the cycle's entry */
    GRAPH_ARC,
    GRAPH_INNER, /* an arc within one function or cycle */
};

struct graph_line {
    enum graph_line_kind kind;
    int64_t index;
    double percent, self, children;
    int64_t calls;
    int64_t more_calls; /* the recursive ones; for an arc, all to its callee */
};

void put_index(struct buffer *out, int64_t index, bool is_unlisted);
void put_label(struct buffer *out, const struct row_label *label);

void put_flat_heading(struct buffer *out, const char *dimension, const char *per_call_unit);

/* These write all of a line that comes before the name. */
void put_flat_figures(struct buffer *out, const struct flat_line *line);
void put_graph_figures(struct buffer *out, const struct graph_line *line);

#endif
