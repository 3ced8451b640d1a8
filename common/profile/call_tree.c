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
