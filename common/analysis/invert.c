#include "analysis/invert.h"

#include "base/decimal.h"
#include "collections/tally.h"

/* One stack's cost, on its way from the innermost frame to the outermost. */
struct climber {
    uint32_t node; /* its next frame's */
    uint32_t next; /* in the same party, or NO_ID */
    int64_t cost;
};

/* The climbers that have passed the same frames, which lead to `node` in the new stacks. */
struct party {
    uint32_t first, node;
    uint64_t depth;
    int64_t cost;
};

struct inversion {
    struct stacks *to;
    const struct stacks *from;
    double smallest;
    uint64_t deepest;
    struct climber *climbers;
    struct party *by_frame; /* of the party that is being split; `first` is NO_ID if unused */
    uint32_t *frames;       /* those in use there */
    struct party *waiting;
    size_t waiting_count, waiting_capacity;
};

static void await_split(struct inversion *inversion, struct party party)
{
    RESERVE(inversion->waiting, inversion->waiting_capacity, inversion->waiting_count + 1);
    inversion->waiting[inversion->waiting_count++] = party;
}

/* Leaves all the costs of the stack that the climber set out from at `node`. */
static void settle(struct inversion *inversion, uint32_t climber, uint32_t node)
{
    for (size_t i = 0; i < inversion->from->width; i++)
        stacks_costs(inversion->to, node)[i] += stacks_costs(inversion->from, climber)[i];
}

static void fold_party(struct inversion *inversion, struct party party, uint32_t caller)
{
    const uint32_t other = stacks_push_other(inversion->to, caller);

    for (uint32_t id = party.first; id != NO_ID; id = inversion->climbers[id].next)
        settle(inversion, id, other);
}

/* Sorts the climbers by their next frame. Returns how many frames there are. */
static size_t climb(struct inversion *inversion, struct party party)
{
    size_t count = 0;

    for (uint32_t id = party.first, next; id != NO_ID; id = next) {
        struct climber *climber = &inversion->climbers[id];
        const struct pair link = inversion->from->nodes.items[climber->node];

        next = climber->next;
        if (climber->node == STACKS_ROOT) {
            settle(inversion, id, party.node);
            continue;
        }

        struct party *own = &inversion->by_frame[link.second];

        if (own->first == NO_ID)
            inversion->frames[count++] = link.second;
        *climber = (struct climber){link.first, own->first, climber->cost};
        own->first = id;
        own->cost += climber->cost;
    }
    return count;
}

static void split(struct inversion *inversion, struct party party)
{
    struct stacks *to = inversion->to;
    const size_t count = climb(inversion, party);

    for (const uint32_t *frame = inversion->frames; frame < inversion->frames + count; frame++) {
        const struct party own = inversion->by_frame[*frame];

        if (party.depth < inversion->deepest &&
            (double)count_magnitude(own.cost) >= inversion->smallest)
            await_split(inversion, (struct party){own.first, stacks_push(to, party.node, *frame),
                                                  .depth = party.depth + 1});
        else
            fold_party(inversion, own, party.node);
        inversion->by_frame[*frame] = (struct party){.first = NO_ID};
    }
}

void stacks_invert(struct stacks *to, const struct stacks *from,
                   const struct stack_settings *folding)
{
    struct inversion inversion = {to,
                                  from,
                                  .deepest = folding->max_depth ? folding->max_depth : UINT64_MAX,
                                  .climbers = ecalloc(from->nodes.count, sizeof(struct climber)),
                                  .by_frame = ecalloc(from->frames.count, sizeof(struct party)),
                                  .frames = ecalloc(from->frames.count, sizeof(uint32_t))};
    struct party all = {NO_ID, .node = STACKS_ROOT};

    stacks_open(to, from->width);
    for (uint32_t frame = 0; frame < from->frames.count; frame++) {
        stacks_frame(to, from->frames.items[frame]);
        inversion.by_frame[frame].first = NO_ID;
    }
    for (uint32_t node = 0; node < from->nodes.count; node++) {
        if (!counts_are_zero(stacks_costs(from, node), from->width)) {
            inversion.climbers[node] = (struct climber){node, all.first, *stacks_costs(from, node)};
            all.first = node;
            all.cost += *stacks_costs(from, node);
        }
    }
    inversion.smallest = (double)count_magnitude(all.cost) * folding->min_share / 100;
    for (await_split(&inversion, all); inversion.waiting_count;)
        split(&inversion, inversion.waiting[--inversion.waiting_count]);
    free(inversion.climbers);
    free(inversion.by_frame);
    free(inversion.frames);
    free(inversion.waiting);
}
