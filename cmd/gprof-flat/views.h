/* The rows of the views, for one profile of either kind. */
#ifndef GPROF_FLAT_VIEWS_H
#define GPROF_FLAT_VIEWS_H

#include "gprof-flat/printed/grammar.h"
#include "gprof-flat/request.h"
#include "table/write/rows.h"

/* Each of the rows is NULL unless its view was chosen. */
struct views {
    struct rows *functions, *graph, *calls, *lines, *meta;
    struct span source;
    bool has_lines;
};

/* A function or a cycle. Each view takes the members that it has columns for. */
struct function_row {
    struct cell self, inclusive, calls, recursive_calls, self_per_call, inclusive_per_call;
    struct span name;
    int64_t cycle, index; /* 0 for none */
};

struct gprof_call {
    uint32_t caller, callee; /* places in a list of names */
    int64_t count;
    struct decimal inclusive;
};

static inline struct cell cell_figure(struct decimal figure)
{
    return is_known(figure) ? cell_decimal(figure) : cell_empty();
}

/* `dimension` names the columns of time. With `has_lines`, functions gains a file and a line. */
struct views views_open(const struct gprof_request *request, struct span source,
                        struct span dimension, bool has_lines);
void views_close(struct views *views);

/* With `has_lines`, this is a line too. */
void views_add_function(const struct views *views, const struct function_row *row);
void views_add_entry(const struct views *views, const struct function_row *row);

void views_add_line(const struct views *views, struct cell self, struct place place);

/* All calls at once. */
void views_add_calls(const struct views *views, const struct span *names, size_t name_count,
                     const struct gprof_call *calls, size_t count);

void views_add_meta(const struct views *views, const char *key, struct cell value);

#endif
