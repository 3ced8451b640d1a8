/*
 * Costs that come with their stacks, summed by function, line, call and stack. Names are rewritten,
 * and --own, --hide and --focus applied, here. A recursive function, line or call counts once in a
 * stack's inclusive costs.
 */
#ifndef PROFILE_SAMPLES_H
#define PROFILE_SAMPLES_H

#include "base/limits.h"
#include "cli/settings.h"
#include "collections/tally.h"
#include "profile/stacks.h"
#include "table/write/rows.h"

/* Their columns, to which the writer adds its own. */
enum sample_table {
    BY_FUNCTION, /* EVENTS incl_EVENTS function file object */
    BY_LINE,     /* EVENTS incl_EVENTS file line function */
    BY_CALL,     /* incl_EVENTS caller callee */
    BY_STACK,    /* EVENTS stack */
};

/* Each entry has its own costs, its inclusive ones, and the number of the last sample in it. */
enum { SAMPLE_TALLIES = BY_STACK };

struct samples {
    size_t width;             /* costs in a sample */
    int scales[LIMIT_EVENTS]; /* the decimals of each cost */
    int64_t *totals;          /* of all samples, within the focus or not */
    bool has_overflowed;      /* the costs then mean nothing */
    bool files_are_of_lines;  /* may be set: one function's frames can differ in their file */
    bool may_lack_objects;    /* may be set: a frame without one joins the first of its name */
    struct stacks stacks;     /* whole only after samples_fold */

    const struct stack_settings *settings;
    unsigned tables;
    struct renamer renamer;
    struct names texts;
    struct tally first_objects; /* by a function's name: the object that its key leaves out */
    struct names frame_keys;
    struct tally sums[SAMPLE_TALLIES];
    struct sample_frame *frames;
    size_t frame_capacity;
    uint32_t other; /* the frame of a stack that has none */
    int64_t count;
    struct {
        struct stack_walk walks[STACKS_BATCH];
        size_t count, frame_count, frame_capacity, cost_capacity;
        uint32_t *frames;
        int64_t *costs;
    } waiting; /* the samples that are not yet in `stacks` */
};

/* `tables` has the bit 1 << TABLE of each table that will be written. The settings are borrowed. */
void samples_open(struct samples *samples, const struct settings *settings, size_t width,
                  unsigned tables);
void samples_close(struct samples *samples);

/* The frame's id. This is slow, so a reader remembers it under its own key for the frame. */
uint32_t samples_frame(struct samples *samples, struct frame frame);

/*
 * Adds `width` costs to the frames, of which the outermost comes first. `root` is STACKS_ROOT, or
 * one added to samples->stacks for a thread. Returns whether the stack is within the focus.
 */
bool samples_add(struct samples *samples, uint32_t root, const uint32_t *frames, size_t depth,
                 const int64_t *costs);

/*
 * For a profile that has no stacks, but states inclusive costs: adds what the frame's callees cost.
 * NULL makes its inclusive costs unknown.
 */
void samples_add_callees(struct samples *samples, uint32_t frame, const int64_t *costs);

/* Makes room for another cost, which is 0 so far. */
void samples_insert_cost(struct samples *samples, size_t at);

/* Gives a cost, with all that was added to it, one more decimal. */
void samples_add_decimal(struct samples *samples, size_t cost);

/* Forgets the costs and the added roots; the frames keep their ids. */
void samples_clear(struct samples *samples);

/* Each row ends with the `count` cells of `labels`. For BY_STACK, this is about STACKS_ROOT. */
void samples_write(struct samples *samples, enum sample_table table, struct rows *rows,
                   const struct cell *labels, size_t count);

/* For a table of the writer's own, which starts with the costs. */
void samples_set_totals(const struct samples *samples, struct rows *rows);

/* The rows of one root's stacks, from a cursor that was opened after samples_fold. */
void samples_fold(struct samples *samples);
void samples_write_stacks(const struct samples *samples, struct stack_cursor *cursor,
                          struct rows *rows, const struct cell *labels, size_t count);

#endif
