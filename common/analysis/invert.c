#include "analysis/invert.h"

#include "base/decimal.h"
#include "collections/tally.h"

/* One stack's cost, on its way from the innermost frame to the outermost. */
struct walk {
    uint32_t node; /* its next frame's */
    uint32_t next; /* in the same bundle, or NO_ID */
    int64_t cost;
};

/* The walks that have passed the same frames, which lead to `node` in the new stacks. */
struct bundle {
    uint32_t first, node;
    uint64_t depth;
    int64_t cost;
};

struct inversion {
    struct stacks *to;
    const struct stacks *from;
    double smallest;
    uint64_t deepest;
    struct walk *walks;
    struct bundle *by_frame; /* of the bundle that is being split; `first` is NO_ID if unused */
    uint32_t *frames;        /* those in use there */
    struct bundle *waiting;
    size_t waiting_count, waiting_capacity;
};

static void queue_split(struct inversion *inversion, struct bundle bundle)
{
    RESERVE(inversion->waiting, inversion->waiting_capacity, inversion->waiting_count + 1);
    inversion->waiting[inversion->waiting_count++] = bundle;
}

/* Leaves all the costs of the stack that the walk set out from at `node`. */
static void settle(struct inversion *inversion, uint32_t walk, uint32_t node)
{
    for (size_t i = 0; i < inversion->from->width; i++)
        stacks_costs(inversion->to, node)[i] += stacks_costs(inversion->from, walk)[i];
}

static void fold_bundle(struct inversion *inversion, struct bundle bundle, uint32_t caller)
{
    const uint32_t other = stacks_push_other(inversion->to, caller);

    for (uint32_t id = bundle.first; id != NO_ID; id = inversion->walks[id].next)
        settle(inversion, id, other);
}

/* Sorts the walks by their next frame. Returns how many frames there are. */
static size_t step_outwards(struct inversion *inversion, struct bundle bundle)
{
    size_t count = 0;

    for (uint32_t id = bundle.first, next; id != NO_ID; id = next) {
        struct walk *walk = &inversion->walks[id];
        const struct pair link = inversion->from->nodes.items[walk->node];

        next = walk->next;
        if (walk->node == STACKS_ROOT) {
            settle(inversion, id, bundle.node);
            continue;
        }

        struct bundle *own = &inversion->by_frame[link.second];

        if (own->first == NO_ID)
            inversion->frames[count++] = link.second;
        *walk = (struct walk){link.first, own->first, walk->cost};
        own->first = id;
        own->cost += walk->cost;
    }
    return count;
}

static void split(struct inversion *inversion, struct bundle bundle)
{
    struct stacks *to = inversion->to;
    const size_t count = step_outwards(inversion, bundle);

    for (const uint32_t *frame = inversion->frames; frame < inversion->frames + count; frame++) {
        const struct bundle own = inversion->by_frame[*frame];

        if (bundle.depth < inversion->deepest &&
            (double)count_magnitude(own.cost) >= inversion->smallest)
            queue_split(inversion, (struct bundle){own.first, stacks_push(to, bundle.node, *frame),
                                                   .depth = bundle.depth + 1});
        else
            fold_bundle(inversion, own, bundle.node);
        inversion->by_frame[*frame] = (struct bundle){.first = NO_ID};
    }
}

void stacks_invert(struct stacks *to, const struct stacks *from,
                   const struct stack_settings *folding)
{
    struct inversion inversion = {to,
                                  from,
                                  .deepest = folding->max_depth ? folding->max_depth : UINT64_MAX,
                                  .walks = ecalloc(from->nodes.count, sizeof(struct walk)),
                                  .by_frame = ecalloc(from->frames.count, sizeof(struct bundle)),
                                  .frames = ecalloc(from->frames.count, sizeof(uint32_t))};
    struct bundle all = {NO_ID, .node = STACKS_ROOT};

    stacks_open(to, from->width);
    for (uint32_t frame = 0; frame < from->frames.count; frame++) {
        stacks_frame(to, from->frames.items[frame]);
        inversion.by_frame[frame].first = NO_ID;
    }
    for (uint32_t node = 0; node < from->nodes.count; node++) {
        if (!counts_are_zero(stacks_costs(from, node), from->width)) {
            inversion.walks[node] = (struct walk){node, all.first, *stacks_costs(from, node)};
            all.first = node;
            all.cost += *stacks_costs(from, node);
        }
    }
    inversion.smallest = (double)count_magnitude(all.cost) * folding->min_share / 100;
    for (queue_split(&inversion, all); inversion.waiting_count;)
        split(&inversion, inversion.waiting[--inversion.waiting_count]);
    free(inversion.walks);
    free(inversion.by_frame);
    free(inversion.frames);
    free(inversion.waiting);
}
