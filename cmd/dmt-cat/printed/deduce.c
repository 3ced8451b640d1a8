#include "dmt-cat/printed/deduce.h"

#include "base/limits.h"

#include <inttypes.h>

void deduce_cost(struct method_cost *cost, int64_t all_calls, bool has_all_blocks)
{
    if (cost->calls[PLAIN] == UNKNOWN) {
        cost->calls[PLAIN] = all_calls;
        cost->calls[RECURSIVE] = all_calls == 1 ? 0 : UNKNOWN;
    }
    if (cost->self == UNKNOWN && cost->calls[RECURSIVE] == 0)
        cost->self = cost->outer_self;
    /* Only methods without inclusive time have no block. */
    if (cost->inclusive == UNKNOWN && has_all_blocks && cost->self <= 0)
        cost->inclusive = 0;
}

/* An arc that only its caller's block shows is split by that one's recursion, not the callee's. */
static bool complete_arc(struct trace_arc *arc, const struct method_cost *callee)
{
    struct call_total all = arc->by_caller[PLAIN];

    if (arc->by_callee[PLAIN].calls || arc->by_callee[RECURSIVE].calls)
        return true;
    if (arc->by_caller[RECURSIVE].calls == UNKNOWN) {
        arc->by_callee[PLAIN] = arc->by_callee[RECURSIVE] = arc->by_caller[RECURSIVE];
        return true;
    }
    all.calls += arc->by_caller[RECURSIVE].calls;
    if (!count_add(&all.time, arc->by_caller[RECURSIVE].time))
        return false;
    if (callee->calls[RECURSIVE] != 0) {
        arc->by_callee[RECURSIVE].calls = UNKNOWN;
        all.time = all.time ? UNKNOWN : 0;
    }
    arc->by_callee[PLAIN] = all;
    return true;
}

/* Compares the exclusive times with the total. False if they overflow. */
static bool balance(struct trace *profile)
{
    int64_t sum = 0;

    for (size_t i = 0; i < profile->method_count; i++)
        if (profile->costs[i].self != UNKNOWN && !count_add(&sum, profile->costs[i].self))
            return false;
    if (profile->total == UNKNOWN && profile->methods[METHOD_TOPLEVEL].id != NO_ID)
        profile->total = profile->costs[METHOD_TOPLEVEL].inclusive;
    for (size_t i = 0; i < profile->method_count && sum == profile->total; i++)
        if (profile->costs[i].self == UNKNOWN)
            profile->costs[i].self = 0;
    if (profile->total == UNKNOWN) {
        input_loss(profile->in, 0, "the excerpt lacks the total, so methods may be missing");
    } else if (sum > profile->total) {
        input_error_at(profile->in, 0, "the methods' times add up to more than the report's total");
    } else if (sum < profile->total) {
        profile->unexplained = profile->total - sum;
        input_loss(profile->in, 0, "the rows for %" PRId64 " of %" PRId64 " us are missing",
                   profile->unexplained, profile->total);
    }
    return true;
}

void deduce_profile(struct trace *profile)
{
    bool fits = true;

    for (size_t i = 0; i < profile->arc_ends.count && fits; i++)
        fits = complete_arc(&profile->arcs[i], &profile->costs[profile->arc_ends.items[i].second]);
    if (!fits || !balance(profile)) {
        input_error_at(profile->in, 0, BEYOND_COUNT_LIMIT);
        profile->is_void = true;
    }
}
