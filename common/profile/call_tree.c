#include "profile/call_tree.h"

/* A node of the stacks, on its way to a place among the branches. */
struct child {
    uint32_t node;
    int64_t rank; /* among its siblings, before its name */
    struct span name;
};

struct subtree {
    int64_t inclusive;
    uint32_t size;
    uint32_t place;                     /* among the branches, from 1 */
    uint32_t first_child, next_sibling; /* of those that lead to a cost; 0 for none */
};

static int compare_children(const void *left, const void *right)
{
    const struct child *a = left, *b = right;

    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return span_compare(a->name, b->name);
}

static void sum_subtrees(struct call_tree *tree, const struct stacks *stacks,
                         struct subtree *subtrees)
{
    for (uint32_t node = (uint32_t)stacks->nodes.count - 1; node > STACKS_ROOT; node--) {
        const struct pair link = stacks->nodes.items[node];
        struct subtree *own = &subtrees[node];

        if (!own->size && counts_are_zero(stacks_costs(stacks, node), stacks->width))
            continue;
        tree->has_overflowed |= !count_add(&own->inclusive, *stacks_costs(stacks, node)) ||
                                !count_add(&subtrees[link.first].inclusive, own->inclusive);
        subtrees[link.first].size += ++own->size;
        own->next_sibling = subtrees[link.first].first_child;
        subtrees[link.first].first_child = node;
        tree->count++;
    }
}

static void note_cost(struct call_tree *tree, int64_t cost)
{
    if (count_magnitude(cost) > tree->largest)
        tree->largest = count_magnitude(cost);
    tree->has_negative_costs |= cost < 0;
    tree->has_overflowed |= cost == INT64_MIN; /* it has no magnitude of its own type */
}

/* Returns the place after the node's subtree. */
static uint32_t place(struct call_tree *tree, const struct stacks *stacks, struct subtree *own,
                      uint32_t node, uint32_t at, uint32_t depth)
{
    const struct branch branch = {stacks->nodes.items[node].second,
                                  depth,
                                  own->size,
                                  node & INT32_MAX,
                                  .self = *stacks_costs(stacks, node),
                                  .inclusive = own->inclusive};

    tree->branches[at] = branch;
    own->place = at + 1;
    if (depth >= tree->height)
        tree->height = depth + 1;
    note_cost(tree, branch.self);
    note_cost(tree, branch.inclusive);
    return at + own->size;
}

/* A parent has a smaller number than its children, so it is placed before them. */
static void place_all(struct call_tree *tree, const struct stacks *stacks, struct subtree *subtrees,
                      enum sibling_order order)
{
    struct child *children = NULL;
    size_t capacity = 0;

    for (uint32_t parent = STACKS_ROOT; parent < stacks->nodes.count; parent++) {
        uint32_t at = subtrees[parent].place;
        const uint32_t depth = at ? tree->branches[at - 1].depth + 1 : 0;
        size_t count = 0;

        for (uint32_t node = subtrees[parent].first_child; node;
             node = subtrees[node].next_sibling) {
            RESERVE(children, capacity, count + 1);
            children[count++] = (struct child){
                node, .rank = order == SIBLINGS_BY_COST ? subtrees[node].inclusive : 0};
        }
        for (size_t i = 0; i < count && count > 1; i++)
            children[i].name = stacks->frames.items[stacks->nodes.items[children[i].node].second];
        if (count > 1)
            qsort(children, count, sizeof *children, compare_children);
        for (size_t i = 0; i < count; i++)
            at = place(tree, stacks, &subtrees[children[i].node], children[i].node, at, depth);
    }
    free(children);
}

static void number_frames(struct call_tree *tree, const struct names *frames)
{
    uint32_t *numbers = ecalloc(frames->count, sizeof *numbers); /* from 1 */

    tree->frames = ecalloc(frames->count, sizeof *tree->frames);
    for (struct branch *branch = tree->branches; branch < tree->branches + tree->count; branch++) {
        if (!numbers[branch->frame]) {
            tree->frames[tree->frame_count++] =
                arena_copy(&tree->names, frames->items[branch->frame]);
            numbers[branch->frame] = tree->frame_count;
        }
        branch->frame = numbers[branch->frame] - 1;
    }
    free(numbers);
}

/* Backwards, a branch comes after all its callees, whose sum then stands at their depth. */
static void sum_old_costs(struct call_tree *tree, const struct stacks *stacks)
{
    int64_t *sums = ecalloc((size_t)tree->height + 1, sizeof *sums);

    tree->old = ecalloc(tree->count, sizeof *tree->old);
    for (size_t i = tree->count; i-- > 0;) {
        const struct branch *branch = &tree->branches[i];
        struct old_costs *old = &tree->old[i];

        old->self = old->inclusive = stacks_costs(stacks, branch->node)[1];
        tree->has_overflowed |= !count_add(&old->inclusive, sums[branch->depth + 1]) ||
                                !count_add(&sums[branch->depth], old->inclusive);
        sums[branch->depth + 1] = 0;
        note_cost(tree, old->self);
    }
    tree->old_total = sums[0];
    free(sums);
}

struct call_tree call_tree_from_stacks(struct stacks *stacks, const struct stack_settings *folding,
                                       enum sibling_order order)
{
    struct call_tree tree = {0};

    tree.has_overflowed = !stacks_fold(stacks, folding, &tree.total);

    struct subtree *subtrees = ecalloc(stacks->nodes.count, sizeof *subtrees);

    sum_subtrees(&tree, stacks, subtrees);
    tree.branches = ecalloc(tree.count, sizeof *tree.branches);
    place_all(&tree, stacks, subtrees, order);
    number_frames(&tree, &stacks->frames);
    if (stacks->width > 1)
        sum_old_costs(&tree, stacks);
    note_cost(&tree, tree.whole = tree.total);
    free(subtrees);
    return tree;
}

void call_tree_free(struct call_tree *tree)
{
    free(tree->branches);
    free(tree->frames);
    free(tree->old);
    arena_free(&tree->names);
}
