/* --time: how much of a thread's run lies in the window. The edges are on the wall clock. */
#ifndef DMT_CAT_TRACE_WINDOW_H
#define DMT_CAT_TRACE_WINDOW_H

#include "cli/settings.h"

enum { NS_PER_US = 1000 };

static inline bool window_holds(const struct time_window *window, int64_t wall)
{
    return wall >= window->start / NS_PER_US && wall < window->end / NS_PER_US;
}

/* Whether a call between these times reaches into the window. */
static inline bool window_meets(const struct time_window *window, int64_t from, int64_t to)
{
    return window_holds(window, from) ||
           (from < window->start / NS_PER_US && to > window->start / NS_PER_US);
}

/* The part of `step` that was spent before `edge`. All three spans of time are under 2^32. */
static inline int64_t spent_before(int64_t edge, int64_t step, int64_t from, int64_t to)
{
    if (edge <= from || edge >= to)
        return edge <= from ? 0 : step;
    return (int64_t)((uint64_t)step * (uint64_t)(edge - from) / (uint64_t)(to - from));
}

/* The part of `step`, spent between these times, that is inside. Adjacent windows add up. */
static inline int64_t window_clip(const struct time_window *window, int64_t step, int64_t from,
                                  int64_t to)
{
    return spent_before(window->end / NS_PER_US, step, from, to) -
           spent_before(window->start / NS_PER_US, step, from, to);
}

#endif
