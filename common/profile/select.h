/* --focus, --match and --exclude, applied to stacks that have been loaded. */
#ifndef PROFILE_SELECT_H
#define PROFILE_SELECT_H

#include "profile/stacks.h"

/* Each is NULL when not given. */
struct selection {
    const struct pattern *focus, *match, *exclude;
};

static inline bool selection_is_active(const struct selection *selection)
{
    return selection->focus || selection->match || selection->exclude;
}

/* Which part of a stack is kept, at the outermost frame that the focus matches. */
enum focus_side { FOCUS_AND_CALLEES, FOCUS_AND_CALLERS };

/*
 * Opens `to` with the selected stacks of `from`, which has one cost whose magnitudes add up without
 * overflow. With `has_locations`, patterns see a frame's function alone.
 */
void stacks_select(struct stacks *to, const struct stacks *from, const struct selection *selection,
                   enum focus_side side, bool has_locations);

#endif
