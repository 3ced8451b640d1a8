/* Costs by call stack, kept as a tree of shared prefixes. */
#ifndef PROFILE_STACKS_H
#define PROFILE_STACKS_H

#include "base/buffer.h"
#include "collections/pairs.h"
#include "table/frames.h"

/* The empty stack. Every other node has a greater number than its parent. */
enum { STACKS_ROOT = 0 };

struct stacks {
    size_t width;                            /* costs per node */
    struct span (*rename)(struct span name); /* may be set: for the frames of stack cells */

    struct names frames; /* read-only to callers */
    struct {
        struct pair *items; /* each is its parent (NO_ID for a root) and its frame */
        size_t count, capacity;
    } nodes;                  /* likewise */
    struct stack_link *links; /* by node */
    size_t link_capacity;
    struct pairs unlinked; /* the nodes that their parent's chain has no room for */
    uint32_t *unlinked_nodes;
    size_t unlinked_capacity;
    int64_t *costs;
    size_t cost_capacity;

    struct buffer last_frames; /* of the last stack cell, and the way that it took */
    uint64_t last_row;
    struct stack_step *steps;
    size_t step_count, step_capacity;
};

void stacks_open(struct stacks *stacks, size_t width);
void stacks_close(struct stacks *stacks);

/* Forgets every stack; the frames keep their ids. */
void stacks_clear(struct stacks *stacks);

/* Another empty stack, for costs that stay apart (a thread's, say) and share the total. */
uint32_t stacks_add_root(struct stacks *stacks);

/* Gives every node one more cost, of 0, at this place. */
void stacks_insert_cost(struct stacks *stacks, size_t at);

/* The id of a frame's name, for stacks_push. */
static inline uint32_t stacks_frame(struct stacks *stacks, struct span name)
{
    return names_add(&stacks->frames, name);
}

/* The stack `parent` with `frame` called from it. */
uint32_t stacks_push(struct stacks *stacks, uint32_t parent, uint32_t frame);

/* A stack that is to be found: the node that has been reached, and the frames from there on. */
struct stack_walk {
    uint32_t node;
    size_t next, end; /* in an array of frames */
};

enum { STACKS_BATCH = 32 };

/* Takes up to STACKS_BATCH walks to their ends. Side by side, their cache misses overlap. */
void stacks_walk_all(struct stacks *stacks, struct stack_walk *walks, size_t count,
                     const uint32_t *frames);

/* Where what is folded away below `node` goes: its callee (other), or itself if it is one. */
uint32_t stacks_push_other(struct stacks *stacks, uint32_t node);

/* Where stacks come in numbered rows: so many bytes at one's start are those of the row before. */
struct stack_overlap {
    uint64_t row;
    size_t size;
};

/* The node for the frames of a stack cell, below `node`. The overlap only saves time. */
uint32_t stacks_push_next(struct stacks *stacks, uint32_t node, struct span frames,
                          struct stack_overlap overlap);

static inline uint32_t stacks_push_all(struct stacks *stacks, uint32_t node, struct span frames)
{
    return stacks_push_next(stacks, node, frames, (struct stack_overlap){0});
}

/* How many frames the last of those had. */
static inline size_t stacks_last_depth(const struct stacks *stacks)
{
    return stacks->step_count;
}

/* The frames of a node, as in a stack cell. */
void put_stack_of(struct buffer *out, const struct stacks *stacks, uint32_t node);

/* A node's own costs, to read and add to; valid until the next push. */
static inline int64_t *stacks_costs(const struct stacks *stacks, uint32_t node)
{
    return &stacks->costs[node * stacks->width];
}

/*
 * Moves the costs of each subtree that lies beyond --max-depth, or has under --min-share percent of
 * the first cost's total, to a frame (other) below its caller, and a root's own costs to (other)
 * too. Returns false if a sum overflows; else `total` is the first cost's.
 */
bool stacks_fold(struct stacks *stacks, const struct stack_settings *settings, int64_t *total);

/* A pass over the stacks that have a cost: callers before callees, siblings as they first came. */
struct stack_cursor {
    const struct stacks *stacks;
    uint32_t node;
    struct buffer frames; /* the node's stack, for cell_stack */
    size_t shared;        /* bytes at its start that the stack before had too */

    uint32_t *order; /* each root, then those of its nodes that lead to a cost */
    uint32_t *ends;  /* by node: the place after its subtree there */
    uint32_t *sizes; /* of that subtree */
    uint32_t next, end;
};

/* Fold first. The stacks must not change during the pass. */
void stack_cursor_open(struct stack_cursor *cursor, const struct stacks *stacks);
void stack_cursor_restart(struct stack_cursor *cursor, uint32_t root); /* for an added root */
bool stack_cursor_next(struct stack_cursor *cursor);
void stack_cursor_close(struct stack_cursor *cursor);

#endif
