/*
 * One profile, as its format's file fills it: it names the events, and then for each sample pushes
 * the frames, sets the costs and adds it. --thread and --time are applied here.
 */
#ifndef STACK_CAT_RECORDING_H
#define STACK_CAT_RECORDING_H

#include "profile/samples.h"

struct stack_request {
    const struct settings *settings;
    const struct pattern *threads; /* NULL for all */
    unsigned tables;               /* as samples_open takes them */
    bool needs_lines;              /* even where they are slow to get */
};

enum frame_order { LEAF_FIRST, ROOT_FIRST };

/* Ids in recording.texts. A column has the plain name unless another event shares it. */
struct recorded_event {
    uint32_t name, plain;
};

/* The key of an entry in recording.threads. */
struct thread_key {
    int64_t tid, name;
};

struct recording {
    struct input *in;
    const struct stack_request *request;
    struct samples samples;
    struct recorded_event events[LIMIT_EVENTS];
    size_t event_count;
    bool is_in_percent;  /* set by a format */
    bool has_all_frames; /* cleared by one that gives only the innermost of each stack */

    /* The sample at hand. */
    uint32_t *stack;
    size_t depth, stack_capacity;
    int64_t costs[LIMIT_EVENTS];
    uint32_t thread; /* its entry */

    struct rows *meta, *stack_rows;
    struct names texts;
    struct tally threads;
    struct names thread_names;
    struct thread_root *roots; /* by name */
    size_t root_capacity;
    struct names frame_texts;
    uint32_t *frame_of_text;
    size_t text_capacity;
    int64_t start_time, offered, kept;
    bool is_wanted, has_locations;
};

/* What recording.roots holds. */
struct thread_root {
    uint32_t node;
    bool is_chosen;
};

/* Begins the input's next report. The input and the request are borrowed. */
void recording_open(struct recording *recording, struct input *in,
                    const struct stack_request *request);

/* Writes the chosen views, and frees all. */
void recording_close(struct recording *recording);

/* A row of the meta view, unless the value is empty. */
void recording_state(struct recording *recording, const char *key, struct span value);

/* Adds a column of costs before column `at`. False, after a message, beyond the limit. */
bool recording_insert_event(struct recording *recording, size_t at, struct span name,
                            struct span plain);

/* The column of the event with this name, which is added if it is new; or NO_COLUMN as above. */
int recording_event(struct recording *recording, struct span name, struct span plain);

/* The thread of the samples from here on. Either may be unknown. */
void recording_thread(struct recording *recording, int64_t tid, struct span name);

/* Whether --time keeps a sample of this time, in nanoseconds. The first time given is the start. */
bool recording_keeps_time(struct recording *recording, int64_t time);

/* The frame's id. This is slow, so a format remembers it. */
uint32_t recording_frame(struct recording *recording, struct frame frame);

/* The same by a frame's text, which is parsed when it is first seen. */
typedef struct frame frame_parser(struct span text, struct buffer *scratch);
uint32_t recording_frame_of(struct recording *recording, struct span text, frame_parser *parse);

/* Pushes those of up to NAMES_BATCH texts, which is faster than one by one. */
void recording_push_all(struct recording *recording, const struct span *texts, size_t count,
                        frame_parser *parse);

static inline void recording_push(struct recording *recording, uint32_t frame)
{
    RESERVE(recording->stack, recording->stack_capacity, recording->depth + 1);
    recording->stack[recording->depth] = frame;
    recording->depth += recording->depth <= LIMIT_FRAMES;
}

/* Whole costs may be put into recording->costs instead, if their column never has decimals. */
void recording_set_cost(struct recording *recording, size_t column, struct decimal cost);

/*
 * Adds the sample at hand, and starts an empty one. Returns whether --thread kept it. The frames
 * stay in recording->stack, the outermost first, for a format that would raise `depth` again.
 */
bool recording_add(struct recording *recording, enum frame_order order);

/*
 * Whether the stacks go to a consumer, which adds them up itself, and no option is about them. A
 * format that knows all its columns may then pass them on as it reads, in place of recording_add.
 */
bool recording_may_pass_on(const struct recording *recording);

/* `frames` are as in a stack cell, and share that many bytes with the last. They have no thread. */
void recording_pass_on(struct recording *recording, struct span frames, size_t shared);

/* An error at the current place, unless the input has had one. Returns false. */
bool recording_refuse(struct recording *recording, const char *fault);

/* With at most `decimals` of them, since programs print the noise at the end of a double. */
struct decimal without_noise(struct decimal number, int decimals);

#endif
