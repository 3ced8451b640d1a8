/* Callgrind's names for a function in a context: f'2 in recursion, f'caller'caller in a chain. */
#ifndef CG_SORT_CONTEXT_H
#define CG_SORT_CONTEXT_H

#include "cg-sort/profile.h"

/* Other producers' names hold quotes for other reasons. */
enum context_syntax { CONTEXTS_NONE, CONTEXTS_DEPTH, CONTEXTS_ALL };

/* Ids in the profile's names. */
struct context {
    uint32_t name;  /* may be NESTED */
    uint32_t stack; /* NO_NAME unless a tally needs it */
};

/* Cuts the name as the request says, and renames each function in it. */
struct context context_parse(struct cg_profile *profile, struct span name,
                             enum context_syntax syntax);

#endif
