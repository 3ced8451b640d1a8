/* One printed report, or an excerpt of one: its rows, and the calls that they add up to. */
#ifndef GPROF_FLAT_PRINTED_MODEL_H
#define GPROF_FLAT_PRINTED_MODEL_H

#include "collections/pairs.h"
#include "gprof-flat/views.h"
#include "io/input.h"

struct flat_row {
    struct flat_figures figures;
    struct row_label label;
};

/* Whatever the call graph gives an index. A row that has lost its index gets one of its own. */
struct printed_function {
    struct row_label label;
    bool has_entry, is_cycle;
    bool has_all_callers; /* its entry's callers account for all its calls */
    bool has_cut_callers; /* some of those have lost their index */
    uint32_t last_callee; /* plus 1: the last entry that has it among its callers */
    uint64_t calls_seen;  /* in other entries' lists of callees */
};

struct graph_entry {
    uint32_t function;
    struct graph_figures figures;
    bool is_spontaneous;
    size_t first_line, caller_count, callee_count; /* if the lines are kept */
};

/* A row above or below a primary line. */
struct arc_line {
    uint32_t function;
    struct graph_figures figures;
};

struct calls {
    struct gprof_call *items;
    size_t count, capacity;
};

static inline struct gprof_call *calls_append(struct calls *calls)
{
    RESERVE(calls->items, calls->capacity, calls->count + 1);
    return &calls->items[calls->count++];
}

#define NO_GAP SIZE_MAX

/* Times are in whole units of the dimension: the headings' prefixes are applied. */
struct printed_report {
    struct input *in;
    struct arena arena; /* holds all names */
    struct span dimension, granularity;
    struct decimal sample_period;
    bool has_flat, has_graph, has_lines;
    char per_call_unit[3]; /* as in the heading; empty if that is missing */
    int per_call_exponent;

    struct flat_row *rows;
    size_t row_count, row_capacity;
    struct printed_function *functions;
    size_t function_count, function_capacity;
    struct pairs indexes;
    uint32_t *function_of_index; /* by id in `indexes` */
    size_t index_capacity;
    struct recent *recent; /* a cache in front of those two, by the low bits of an index */
    struct graph_entry *entries;
    size_t entry_count, entry_capacity;

    /*
     * An arc is printed twice: among its callee's callers, and among its caller's callees. The
     * first kind is the answer; printed_settle adds those of the second that it lacks.
     */
    struct calls calls, callee_lines;

    /* Lines from `first_loose` on belong to no entry yet. The others are kept only if asked. */
    bool keeps_lines;
    struct arc_line *lines;
    size_t line_count, line_capacity, first_loose;
    size_t first_gap, last_gap; /* among the loose lines: the line after text that is no row */
    bool is_entry_open;         /* no rule has followed the last primary line */
    bool is_spontaneous;
};

void printed_open(struct printed_report *report, struct input *in, bool keeps_lines);
void printed_close(struct printed_report *report);

void printed_add_row(struct printed_report *report, const struct flat_figures *figures,
                     struct row_label label);

/* Whether the index has an entry already, or another name: then this is another report's row. */
bool printed_contradicts(const struct printed_report *report, const struct row_label *label);

/* Moves the rows since the last rule from one report to the next. */
void printed_hand_over(struct printed_report *from, struct printed_report *to);

/* The call graph's lines, in order. */
void printed_add_graph_row(struct printed_report *report, const struct graph_figures *figures,
                           const struct row_label *label);
void printed_add_gap(struct printed_report *report);
void printed_end_entry(struct printed_report *report);

/* Self and children together; unknown, after an error, if that overflows. */
struct decimal printed_inclusive(const struct printed_report *report,
                                 const struct graph_figures *figures);

/* A primary line's calls, recursive or not. */
static inline uint64_t all_calls(const struct graph_figures *primary)
{
    return (primary->calls < 0 ? 0 : (uint64_t)primary->calls) + (uint64_t)primary->more_calls;
}

/* Once all is read: mends or drops what cut rows left, and notes what is missing. */
void printed_settle(struct printed_report *report);

#endif
