#include "dmt-cat/trace/call_batch.h"

/* Returns whether it overflowed. Exclusive times cannot: their sum is the total. */
static bool add_length(int64_t *sum, int64_t length)
{
    return __builtin_add_overflow(*sum, length, sum);
}

static bool charge_method(struct trace *profile, const struct ended_call *call)
{
    struct method_cost *cost = &profile->costs[call->method];
    const bool is_plain = call->kind == PLAIN;

    cost->self += call->self;
    cost->outer_self += call->self * is_plain;
    cost->calls[call->kind]++;
    return add_length(&cost->inclusive, call->length * is_plain);
}

static bool charge_arc(struct trace *profile, const struct ended_call *call)
{
    struct trace_arc *arc = trace_arc(profile, call->caller, call->method);
    struct call_total *by_callee = &arc->by_callee[call->kind];
    struct call_total *by_caller = &arc->by_caller[call->caller_kind];

    by_callee->calls++;
    by_caller->calls++;
    return add_length(&by_callee->time, call->length) || add_length(&by_caller->time, call->length);
}

void batch_flush(struct call_batch *batch)
{
    struct trace *profile = batch->profile;
    const struct ended_call *const calls = batch->calls, *const end = calls + batch->count;
    bool has_overflow = false;

    for (const struct ended_call *call = calls; call < end; call++)
        has_overflow |= charge_method(profile, call);
    if (profile->sink->needs_arcs)
        for (const struct ended_call *call = calls; call < end; call++)
            has_overflow |= charge_arc(profile, call);
    if (profile->sink->needs_stacks)
        for (const struct ended_call *call = calls; call < end; call++)
            *stacks_costs(&profile->stacks, call->stack) += call->self;
    batch->has_overflow |= has_overflow;
    batch->count = 0;
}
