/* What the command line asks for, and the functions that answer it. */
#ifndef GPROF_FLAT_REQUEST_H
#define GPROF_FLAT_REQUEST_H

#include "gprof-flat/gmon/graph.h"
#include "table/rename.h"
#include "table/write/view.h"

enum { FUNCTIONS, GRAPH, CALLS, LINES, META };

/* The parts of a report, and the file gmon.sum. */
enum { PART_FLAT = 1, PART_GRAPH = 2, PART_SUM = 4 };

struct gprof_request {
    const struct view *views; /* NULL for a report */
    const struct rename_settings *names;
    unsigned asked_parts, refused_parts;
    struct symspecs symspecs;
    uint64_t width; /* of the name index */
    int style;      /* enum mangling_style */
    bool with_unused, are_views_optional;
};

/* The parts to write, when the profile has those `present`. Reports any that it cannot give. */
unsigned request_parts(const struct gprof_request *request, unsigned present, struct span source);

/* By node, the names as they are to be shown. Their text is in the arena; the caller frees. */
struct span *request_names(const struct gprof_request *request, const struct gprof_graph *graph,
                           struct arena *arena);

/* `files` names the gmon.out files that were summed. */
void graph_tabulate(const struct gprof_graph *graph, const struct gprof_request *request,
                    const struct executable *executable, const struct names *files);
void graph_report(const struct gprof_graph *graph, const struct gprof_request *request,
                  const struct executable *executable, struct span source);
/* The call graph in that report. `names` is by node. Call it outside any job. */
void write_call_graph(const struct gprof_graph *graph, const struct span *names, bool with_unused);

struct printed_report;

/* Hands each report in the input to one of the other two. */
void read_printed(struct input *in, const struct gprof_request *request);

void printed_tabulate(const struct printed_report *report, const struct gprof_request *request);
void reprint(const struct printed_report *report, const struct gprof_request *request);

#endif
