/* Stacks laid out in order, each frame before its callees, with their inclusive costs. */
#ifndef PROFILE_CALL_TREE_H
#define PROFILE_CALL_TREE_H

#include "profile/callgraph.h"
#include "profile/stacks.h"

struct branch {
    uint32_t frame; /* in tree->frames */
    uint32_t depth; /* 0 for an outermost caller */
    uint32_t size;  /* of its subtree, with itself */
    int64_t self, inclusive;
};

struct call_tree {
    struct span *frames; /* those that occur, in order of appearance; the text is the stacks' */
    uint32_t frame_count;
    struct branch *branches; /* only those that lead to a cost */
    size_t count;
    uint32_t height; /* the greatest depth plus one */
    int64_t total;
    uint64_t largest; /* the greatest magnitude of any cost */
    bool has_negative_costs, has_overflowed;
};

enum sibling_order { SIBLINGS_BY_NAME, SIBLINGS_BY_COST };

/* Of the first cost. Folds the stacks first, as stacks_fold does. */
struct call_tree call_tree_from_stacks(struct stacks *stacks, const struct stack_settings *folding,
                                       enum sibling_order order);
void call_tree_free(struct call_tree *tree);

/* Adds its functions and calls to a graph of one cost, which is not finished, counting recursion
 * once. */
void call_tree_add_to_graph(const struct call_tree *tree, struct callgraph *graph,
                            struct names *texts);

#endif
