#include "profile/call_tree.h"

/* A node of the stacks, on its way to a place among the branches. */
struct child {
    uint32_t node, parent;
    int64_t rank; /* among its siblings, before its name */
    struct span name;
};

struct subtree {
    int64_t inclusive;
    uint32_t size;
    uint32_t next_place, depth_below;
};

static int compare_children(const void *left, const void *right)
{
    const struct child *a = left, *b = right;

    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return span_compare(a->name, b->name);
}

/* Sums up from the leaves. Returns the nodes that lead to a cost, in no order. */
static struct child *sum_subtrees(struct call_tree *tree, const struct stacks *stacks,
                                  struct subtree *subtrees, enum sibling_order order)
{
    struct child *children = ecalloc(stacks->nodes.count, sizeof *children);

    for (uint32_t node = (uint32_t)stacks->nodes.count - 1; node > STACKS_ROOT; node--) {
        const struct pair link = stacks->nodes.items[node];
        struct subtree *own = &subtrees[node];

        if (!own->size && counts_are_zero(stacks_costs(stacks, node), stacks->width))
            continue;
        tree->has_overflowed |= !count_add(&own->inclusive, *stacks_costs(stacks, node)) ||
                                !count_add(&subtrees[link.first].inclusive, own->inclusive);
        subtrees[link.first].size += ++own->size;
        children[tree->count++] =
            (struct child){node, link.first, order == SIBLINGS_BY_COST ? own->inclusive : 0,
                           stacks->frames.items[link.second]};
    }
    return children;
}

static void note_cost(struct call_tree *tree, int64_t cost)
{
    if (count_magnitude(cost) > tree->largest)
        tree->largest = count_magnitude(cost);
    tree->has_negative_costs |= cost < 0;
    tree->has_overflowed |= cost == INT64_MIN; /* it has no magnitude of its own type */
}

/* A parent has a smaller number than its children, so it is placed before them. */
static void place(struct call_tree *tree, const struct stacks *stacks, struct subtree *subtrees,
                  const struct child *child)
{
    struct subtree *own = &subtrees[child->node], *parent = &subtrees[child->parent];
    const struct branch branch = {stacks->nodes.items[child->node].second,
                                  parent->depth_below,
                                  own->size,
                                  child->node & INT32_MAX,
                                  .self = *stacks_costs(stacks, child->node),
                                  .inclusive = own->inclusive};

    tree->branches[parent->next_place] = branch;
    own->next_place = parent->next_place + 1;
    own->depth_below = branch.depth + 1;
    parent->next_place += own->size;
    if (own->depth_below > tree->height)
        tree->height = own->depth_below;
    note_cost(tree, branch.self);
    note_cost(tree, branch.inclusive);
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
    struct child *children = sum_subtrees(&tree, stacks, subtrees, order);

    qsort(children, tree.count, sizeof *children, compare_children);
    tree.branches = ecalloc(tree.count, sizeof *tree.branches);
    for (size_t i = 0; i < tree.count; i++)
        place(&tree, stacks, subtrees, &children[i]);
    number_frames(&tree, &stacks->frames);
    if (stacks->width > 1)
        sum_old_costs(&tree, stacks);
    note_cost(&tree, tree.whole = tree.total);
    free(children);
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

/* Adds a branch's inclusive cost, unless it lies within the last branch that was added there. */
static bool add_outermost(struct callgraph *graph, int64_t *sum, size_t *covered_until,
                          const struct branch *branch, size_t place)
{
    if (place < *covered_until)
        return false;
    callgraph_add(graph, sum, &branch->inclusive);
    *covered_until = place + branch->size;
    return true;
}

static struct function_key key_of(struct names *texts, struct span frame, bool is_qualified)
{
    if (!is_qualified)
        return (struct function_key){.name = names_add(texts, frame)};

    const struct function_name function = function_name_of(frame);
    struct function_key key = {.name = names_add(texts, function.name)};

    key.signature = names_add(texts, function.signature);
    key.file = names_add(texts, function.file);
    key.object = names_add(texts, function.object);
    return key;
}

/* Each frame as a line of a function. A function's own file is that of its first frame. */
static struct source_line *list_functions(const struct call_tree *tree, struct callgraph *graph,
                                          struct names *texts, bool are_located, bool are_qualified)
{
    struct source_line *lines = ecalloc(tree->frame_count, sizeof *lines);

    for (uint32_t i = 0; i < tree->frame_count; i++) {
        const struct frame frame = frame_of_text(tree->frames[i], are_located);
        const uint32_t id = callgraph_list(graph, key_of(texts, frame.function, are_qualified));
        struct function *function = &graph->functions[id];

        lines[i] = (struct source_line){id, NO_ID, names_add(texts, frame.file),
                                        frame.line > 0 ? (uint32_t)frame.line : 0};
        function->has_inclusive = true;
        function->key.file = function->key.file ? function->key.file : lines[i].file;
    }
    return lines;
}

static void add_to_line(struct tally *lines, struct source_line line, uint32_t callee, int64_t cost)
{
    line.callee = callee;
    if (lines && line.file && cost)
        tally_add(lines, KEY(line), &cost);
}

void call_tree_add_to_graph(const struct call_tree *tree, struct callgraph *graph,
                            struct names *texts, struct tally *lines, bool are_qualified)
{
    struct source_line *frames = list_functions(tree, graph, texts, lines != NULL, are_qualified);
    struct source_line *path = ecalloc(tree->height, sizeof *path);
    size_t *function_covered = ecalloc(graph->function_count, sizeof(size_t));
    size_t *call_covered = ecalloc(graph->arcs.count + tree->count, sizeof(size_t));

    graph->has_overflowed |= tree->has_overflowed;
    for (size_t i = 0; i < tree->count; i++) {
        const struct branch *branch = &tree->branches[i];
        const uint32_t id = (path[branch->depth] = frames[branch->frame]).function;

        callgraph_add(graph, callgraph_self(graph, id), &branch->self);
        add_to_line(lines, path[branch->depth], NO_ID, branch->self);
        add_outermost(graph, callgraph_inclusive(graph, id), &function_covered[id], branch, i);
        if (branch->depth) {
            const uint32_t arc = callgraph_arc(graph, path[branch->depth - 1].function, id);

            graph->calls[arc].has_costs = true;
            if (add_outermost(graph, callgraph_call_costs(graph, arc), &call_covered[arc], branch,
                              i))
                add_to_line(lines, path[branch->depth - 1], id, branch->inclusive);
        }
    }
    free(frames);
    free(call_covered);
    free(function_covered);
    free(path);
}
