/* Who calls what, in any profile: exact from stacks, and an estimate from a call graph. */
#ifndef ANALYSIS_TREE_H
#define ANALYSIS_TREE_H

#include "profile/profile.h"

enum tree_direction {
    TOP_DOWN,
    BOTTOM_UP,  /* the same stacks upside down */
    ABOVE_FOCUS /* the same without a focus; with one, the callers of the frames that match */
};

struct tree_request {
    enum tree_direction direction;
    struct stack_settings settings; /* its focus is the profile's */
    enum sibling_order order;
};

/*
 * Of a finished profile, whose own stacks it may fold; so ask for a top-down tree last. False,
 * after a message, if there is none. Else free the tree.
 */
bool profile_tree(struct call_tree *tree, struct profile *profile,
                  const struct tree_request *request);

/* The same with the costs of `old` beside each branch, and with the branches that only it has. */
bool profile_tree_against(struct call_tree *tree, struct profile *profile, struct profile *old,
                          const struct tree_request *request);

#endif
