/* Stacks laid out in order, each frame before its callees, with their inclusive costs. */
#ifndef PROFILE_CALL_TREE_H
#define PROFILE_CALL_TREE_H

#include "profile/callgraph.h"
#include "profile/stacks.h"

struct branch {
    uint32_t frame;      /* in tree->frames */
    uint32_t depth;      /* 0 for an outermost caller */
    uint32_t size;       /* of its subtree, with itself */
    uint32_t node : 31;  /* in the stacks */
    bool is_guessed : 1; /* in an estimate: the graph does not prove its inclusive cost */
    int64_t self, inclusive;
};

/* The costs of a branch in the profile that a tree is compared with. */
struct old_costs {
    int64_t self, inclusive;
};

struct call_tree {
    struct span *frames; /* those that occur, in order of appearance */
    uint32_t frame_count;
    struct branch *branches; /* only those that lead to a cost */
    struct old_costs *old;   /* by branch, if the stacks have a second cost; else NULL */
    size_t count;
    uint32_t height; /* the greatest depth plus one */
    int64_t total, old_total;
    int64_t whole;    /* what shares are of; the total, unless the caller knows better */
    uint64_t largest; /* the greatest magnitude of any cost */
    bool is_estimate, is_total_guessed, has_negative_costs, has_overflowed;
    struct arena names;
};

enum sibling_order { SIBLINGS_BY_NAME, SIBLINGS_BY_COST };

/* Of the first cost. Folds the stacks first, as stacks_fold does. */
struct call_tree call_tree_from_stacks(struct stacks *stacks, const struct stack_settings *folding,
                                       enum sibling_order order);
void call_tree_free(struct call_tree *tree);

/*
 * Adds its functions and calls to a graph of one cost, which is not finished, counting recursion
 * once. `lines` is NULL unless the frames are located, and is by struct source_line.
 */
void call_tree_add_to_graph(const struct call_tree *tree, struct callgraph *graph,
                            struct names *texts, struct tally *lines, bool are_qualified);

#endif
