#include "prof-export/tree.h"

#include "prof-export/measure.h"

/* A node of the stacks, on its way to a place among the branches. */
struct bud {
    uint32_t node, parent;
    struct span name;
};

struct growth {
    int64_t inclusive;
    uint32_t size; /* the branches of its subtree */
    uint32_t next_place, depth_below;
};

static int compare_buds(const void *left, const void *right)
{
    const struct bud *a = left, *b = right;

    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    return span_compare(a->name, b->name);
}

/* Sums up from the leaves. Returns the nodes that lead to a cost, in no order. */
static struct bud *gather(const struct stacks *stacks, struct growth *growth, size_t *count)
{
    struct bud *buds = ecalloc(stacks->nodes.count, sizeof *buds);

    for (uint32_t node = (uint32_t)stacks->nodes.count - 1; node > STACKS_ROOT; node--) {
        const struct pair link = stacks->nodes.items[node];

        if (!growth[node].size && !*stacks_costs(stacks, node))
            continue;
        amount_add(&growth[node].inclusive, *stacks_costs(stacks, node));
        amount_add(&growth[link.first].inclusive, growth[node].inclusive);
        growth[link.first].size += ++growth[node].size;
        buds[(*count)++] = (struct bud){node, link.first, stacks->frames.items[link.second]};
    }
    return buds;
}

static void note_amount(struct tree *tree, int64_t amount)
{
    if (llabs(amount) > tree->largest)
        tree->largest = llabs(amount);
    tree->has_negative_costs |= amount < 0;
}

/* A parent has a smaller number than its children, so it is placed before them. */
static void place(struct tree *tree, const struct stacks *stacks, struct growth *growth,
                  const struct bud *bud)
{
    struct growth *own = &growth[bud->node], *parent = &growth[bud->parent];
    struct branch branch = {stacks->nodes.items[bud->node].second, parent->depth_below,
                            .inclusive = own->inclusive};

    amount_add(&branch.self, *stacks_costs(stacks, bud->node));
    tree->branches[parent->next_place] = branch;
    own->next_place = parent->next_place + 1;
    own->depth_below = branch.depth + 1;
    parent->next_place += own->size;
    if (own->depth_below > tree->height)
        tree->height = own->depth_below;
    note_amount(tree, branch.self);
    note_amount(tree, branch.inclusive);
}

struct tree tree_from_stacks(struct stacks *stacks, double min_share)
{
    struct tree tree = {.frames = &stacks->frames};

    if (!stacks_fold(stacks, min_share, &tree.total))
        amount_overflow(&tree.total);

    struct growth *growth = ecalloc(stacks->nodes.count, sizeof *growth);
    struct bud *buds = gather(stacks, growth, &tree.count);

    qsort(buds, tree.count, sizeof *buds, compare_buds);
    tree.branches = ecalloc(tree.count, sizeof *tree.branches);
    for (size_t i = 0; i < tree.count; i++)
        place(&tree, stacks, growth, &buds[i]);
    tree.total = growth[STACKS_ROOT].inclusive;
    note_amount(&tree, tree.total);
    free(buds);
    free(growth);
    return tree;
}

void tree_free(struct tree *tree)
{
    free(tree->branches);
}

struct frame_numbers tree_number_frames(const struct tree *tree)
{
    const size_t count = tree->frames->count;
    struct frame_numbers numbers = {ecalloc(count, sizeof(uint32_t)),
                                    ecalloc(count, sizeof(uint32_t)), 0};

    for (size_t frame = 0; frame < count; frame++)
        numbers.of_frame[frame] = NO_ID;
    for (size_t i = 0; i < tree->count; i++) {
        const uint32_t frame = tree->branches[i].frame;

        if (numbers.of_frame[frame] == NO_ID) {
            numbers.frames[numbers.count] = frame;
            numbers.of_frame[frame] = numbers.count++;
        }
    }
    return numbers;
}

void frame_numbers_free(struct frame_numbers *numbers)
{
    free(numbers->of_frame);
    free(numbers->frames);
}
