/* The samples in the text of perf script, or in a perf.data by way of that program. */
#ifndef PERF_SCRIPT_H
#define PERF_SCRIPT_H

#include "collections/names.h"
#include "io/input.h"
#include "perf/line.h"

/* What the text does not say is empty or UNKNOWN. Valid during the call that it is given to. */
struct perf_sample {
    struct span command;
    int64_t tid, period;
    int64_t time;           /* in nanoseconds */
    uint32_t event;         /* in perf_script.events */
    const uint32_t *frames; /* in perf_script.frames, the innermost first */
    size_t depth;
    bool has_free_text; /* in place of a frame */
    uint64_t line;      /* for messages */
};

/* The first member of its user, who sets the first three and leaves the rest zeroed. */
struct perf_script {
    struct input *in;
    void (*take_sample)(struct perf_script *script, const struct perf_sample *sample);
    /* Told of the lines from "PERF_RECORD_" or "#" on, unless NULL. */
    void (*take_remark)(struct perf_script *script, struct span remark);

    struct names events; /* as a perf.data lists them, sampled or not; else as they come */
    struct names frame_texts;
    struct perf_frame *frames; /* by the id of its text */
    size_t frame_capacity;
};

/* Each reads script->in to its end, and reports what is wrong with it. */
void perf_read_text(struct perf_script *script);

/* `options` are for perf script, separated by spaces. */
void perf_read_data(struct perf_script *script, const char *options);

void perf_script_free(struct perf_script *script);

/* An error, unless the input has had one. */
void perf_complain(struct perf_script *script, uint64_t line, const char *fault);

#endif
