/* Which frames of a stack are kept: --own, --hide and --focus. They follow renaming. */
#ifndef TABLE_FRAMES_H
#define TABLE_FRAMES_H

#include "table/cell.h"

struct stack_settings {
    struct pattern *own, *hide, *focus; /* each is NULL when not given */
    double min_share;                   /* percent */
    bool has_locations;                 /* a consumer wants located frames in the stacks */
    uint64_t max_depth;                 /* 0 for any */
    bool has_qualifiers;                /* a consumer wants qualified frames */
    uint64_t fold_beyond;               /* min_share applies only to more stacks than this */
};

/* The spans are empty where the profile does not say. */
struct frame {
    struct span function, file, object;
    int64_t line; /* or UNKNOWN */
};

/* In a stack, a located frame is its function, file and line with this between them. */
enum { LOCATION_SEPARATOR = 0x1f };

/* A frame without a file is just its function. */
void put_located_frame(struct buffer *out, const struct frame *frame);
struct frame frame_of_text(struct span text, bool is_located);

/* All that tells a function from its namesakes. The spans are empty where it is unknown. */
struct function_name {
    struct span name, file, object, signature;
};

/* A qualified frame is these, with LOCATION_SEPARATOR between them. */
void put_qualified_frame(struct buffer *out, struct function_name function);
struct function_name function_name_of(struct span frame);

enum frame_fate {
    FRAME_DROPPED, /* its cost falls on its caller */
    FRAME_INNER,   /* kept only below a frame that --focus matches */
    FRAME_KEPT,
};

enum frame_fate frame_fate(const struct stack_settings *settings, const struct frame *frame);

/* The same for a frame that has only a name, and to which --own cannot apply. */
enum frame_fate name_fate(const struct stack_settings *settings, struct span name);

/* `is_inside` is whether any of its callers was kept. */
static inline bool frame_is_kept(enum frame_fate fate, bool is_inside)
{
    return fate + is_inside >= FRAME_KEPT;
}

/*
 * Applies --hide and --focus to a stack, whose text may then be in `scratch`. False if the stack
 * lies outside the focus.
 */
bool select_frames(struct cell *stack, const struct stack_settings *settings,
                   struct buffer *scratch);

#endif
