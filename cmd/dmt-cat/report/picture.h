/* `dmtracedump -g`: a picture of the main calls, laid out by Graphviz. */
#ifndef DMT_CAT_REPORT_PICTURE_H
#define DMT_CAT_REPORT_PICTURE_H

#include "dmt-cat/profile.h"

struct graph_options {
    const char *path;  /* of the PNG; NULL for no graph */
    int64_t threshold; /* the percentage of its caller's inclusive time that a callee must have */
    bool keeps_dot;
};

/* The profile needs its arcs. */
void draw_graph(const struct trace *profile, const struct graph_options *options);

#endif
