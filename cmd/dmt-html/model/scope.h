/* What the page shows at one time: a whole profile, one of its threads, or a heap's snapshot. */
#ifndef DMT_HTML_MODEL_SCOPE_H
#define DMT_HTML_MODEL_SCOPE_H

#include "dmt-html/model/index.h"

/* A sink, which is told of a table only when a row of it turns out to be its own. */
struct relay {
    struct row_sink *sink;
    uint64_t table; /* the last that it was told of, counted from 1 */
    bool takes_rows;
    double cost; /* of its rows, roughly */
};

enum { TO_GRAPH, TO_STACKS, TO_LINES, RELAY_COUNT };

struct page_scope {
    struct span label; /* the thread's name or the snapshot's number; "" for the whole */
    uint32_t id;
    bool qualifies_frames; /* that it makes itself. A comparison pairs them by name alone. */
    struct relay relays[RELAY_COUNT];
    struct profile graph, stacks;
    struct line_table lines;
    struct slice function_rows, line_rows; /* each may lack a sheet */

    /* These are set by scope_finish. */
    bool is_finished;
    struct profile *down, *up; /* what each flame graph is made of, or NULL */
    bool has_negative_costs;
    bool is_flat;          /* it has neither stacks nor calls */
    int64_t folded;        /* the cost of stacks that were too small for their reader to list */
    struct cell total;     /* what shares are of; empty if they would mean nothing */
    const char *cost;      /* the column that the total is of, or NULL */
    struct sheet *derived; /* its table of functions, if the input had none */
    struct function_index index;

    struct buffer flame; /* as JSON */
};

/* The label is borrowed. */
struct page_scope *scope_open(uint32_t id, struct span label, bool qualifies_frames);
void scope_close(struct page_scope *scope);

/* Before it is finished: its cost, to choose among scopes by. */
double scope_weight(const struct page_scope *scope);

/* After its last row. `whole` is NULL, or for a thread the finished scope that it is part of. */
void scope_finish(struct page_scope *scope, const struct page_scope *whole,
                  const struct settings *settings, bool has_cut_stacks);

#endif
