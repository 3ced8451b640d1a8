/* What one gmon.out holds, or the sum of several: samples by address, and calls by function. */
#ifndef GPROF_FLAT_GMON_RECORDING_H
#define GPROF_FLAT_GMON_RECORDING_H

#include "collections/pairs.h"
#include "collections/tally.h"

enum { DIMENSION_SIZE = 15, DELETED_ARC = -1 };

/* What a sample stands for. */
struct sample_unit {
    uint32_t rate; /* samples per unit; 0 if there is no histogram */
    char dimension[DIMENSION_SIZE + 1];
    char letter;
};

struct histogram {
    uint64_t low, high;
    uint32_t bin_count;
};

/* The samples in the bins that were hit. */
struct bins {
    struct tally samples; /* by a struct pair of histogram and bin */
    int64_t total;
};

/* In the order first seen. A pair of functions may come more than once until arcs_merge. */
struct arcs {
    struct pair *ends; /* caller and callee */
    int64_t *counts;
    size_t count, end_capacity, count_capacity;
    size_t distinct;   /* how many there were after the last merge */
    size_t node_count; /* above every function's number */
    int64_t total;     /* since this fits, so does any sum of the counts */
};

/* Starts zeroed. */
struct gmon_recording {
    struct sample_unit sampling;
    struct histogram *histograms;
    size_t histogram_count, histogram_capacity;
    struct bins bins;
    struct arcs arcs;
    bool has_arcs; /* even if none could be placed */
};

/* The width of a bin, in the units of two bytes that gprof counts addresses in. */
double histogram_scale(const struct histogram *histogram);

/* The width of a bin in bytes, as gprof states it; 0 without a histogram. */
uint64_t recording_granularity(const struct gmon_recording *recording);

/* False, with nothing changed, if the total would overflow. */
bool bins_add(struct bins *bins, uint32_t histogram, uint32_t bin, int64_t count);
bool arcs_add(struct arcs *arcs, struct pair ends, int64_t count);

/* Leaves one arc for each pair of functions. */
void arcs_merge(struct arcs *arcs);

/* Removes those whose count has been set to DELETED_ARC. */
void arcs_compact(struct arcs *arcs);

/* These two return NULL, or else why it cannot be added to what is there. */
const char *recording_add_histogram(struct gmon_recording *recording,
                                    const struct sample_unit *sampling, struct histogram histogram,
                                    uint32_t *id);
const char *recording_add(struct gmon_recording *sum,
                          struct gmon_recording *part); /* may empty `part` */

void recording_free(struct gmon_recording *recording);

#endif
