/* The units that a printed report's headings give its figures. */
#ifndef GPROF_FLAT_PRINTED_UNITS_H
#define GPROF_FLAT_PRINTED_UNITS_H

#include "gprof-flat/printed/model.h"

/* The powers of ten that each kind of figure is printed in. Starts zeroed. */
struct units {
    int cumulative, self, self_per_call, total_per_call;
    int graph_self, graph_children;
};

/* Each takes what follows the words that identify its line, and may tell the report too. */
void units_from_sample(struct printed_report *report, struct span rest);
void units_from_heading(struct units *units, struct printed_report *report, struct span rest);

/* Xtensa prints "(K)" below each column that is in thousands. False if some have no such mark. */
bool units_from_multiples(struct units *units, struct span marks, bool is_graph);

/* Converts to whole units. A figure that overflows is reported, and becomes unknown. */
void units_apply_flat(const struct units *units, struct input *in, struct flat_figures *row);
void units_apply_graph(const struct units *units, struct input *in, struct graph_figures *row);

#endif
