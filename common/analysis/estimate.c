#include "analysis/estimate.h"

#include "analysis/flow.h"

static const double least_share = 0.001;

/* Some of a flow node's cost, which has reached a node of the stacks and is still to be spread. */
struct pending_visit {
    uint32_t node, flow_node;
    uint64_t depth;
    struct amount amount;
};

struct estimator {
    struct estimate *estimate;
    const struct profile *profile;
    const struct stack_settings *settings;
    struct flow flow;
    bool is_bottom_up;
    double smallest;
    enum frame_fate *fates; /* by flow node, as are the next two */
    uint32_t *frames;       /* NO_ID until it is needed */
    struct amount *arrived; /* in the spread that is under way */
    uint32_t *reached, reached_count;
    bool *is_reached;
    uint32_t *hidden, hidden_count; /* in the order that cost flows */
    struct pending_visit *visits;
    size_t visit_count, visit_capacity;
};

static struct span name_of(const struct estimator *estimator, uint32_t function)
{
    return profile_text(estimator->profile, estimator->profile->graph.functions[function].key.name);
}

/* A cycle is hidden if all its members are, and in focus if any is. */
static void find_fates(struct estimator *estimator)
{
    const struct callgraph *graph = &estimator->profile->graph;

    for (uint32_t function = 0; function < graph->function_count; function++) {
        const enum frame_fate own = name_fate(estimator->settings, name_of(estimator, function));
        enum frame_fate *fate = &estimator->fates[graph->cycles.of_node[function]];

        *fate = own > *fate ? own : *fate;
    }
    for (uint32_t i = 0; i < estimator->flow.count; i++) {
        const uint32_t id = estimator->is_bottom_up ? i : estimator->flow.count - 1 - i;

        estimator->frames[id] = NO_ID;
        if (estimator->fates[id] == FRAME_DROPPED)
            estimator->hidden[estimator->hidden_count++] = id;
    }
}

static uint32_t add_frame(struct estimator *estimator, uint32_t function, bool is_cycle)
{
    const struct profile *profile = estimator->profile;
    struct buffer name = {0};

    if (is_cycle)
        put_cycle_name(&name, profile, profile->graph.cycles.of_node[function]);
    else if (estimator->settings->has_qualifiers)
        put_qualified_frame(&name, profile_function_name(profile, function));
    else
        put_span(&name, name_of(estimator, function));

    const uint32_t frame = stacks_frame(&estimator->estimate->stacks, buffer_span(&name));

    buffer_free(&name);
    return frame;
}

static uint32_t frame_of(struct estimator *estimator, uint32_t id)
{
    const struct lists *members = &estimator->profile->graph.cycles.members;

    if (estimator->frames[id] == NO_ID)
        estimator->frames[id] =
            add_frame(estimator, *list_of(members, id), list_size(members, id) > 1);
    return estimator->frames[id];
}

static void arrive(struct estimator *estimator, uint32_t id, struct amount amount)
{
    if (!estimator->is_reached[id]) {
        estimator->is_reached[id] = true;
        estimator->reached[estimator->reached_count++] = id;
        estimator->arrived[id] = (struct amount){0, true};
    }
    estimator->arrived[id].cost += amount.cost;
    estimator->arrived[id].is_proven &= amount.is_proven;
}

/* A part is proven if the whole node is being spread, or none of it, or all goes the same way. */
static struct amount part_of(struct dealer *dealer, struct amount whole, struct amount weight)
{
    const bool is_certain = whole.cost == dealer->weight || whole.cost == 0 ||
                            weight.cost == dealer->weight || weight.cost == 0;

    return (struct amount){dealer->weight ? deal(dealer, weight.cost) : 0,
                           whole.is_proven && weight.is_proven && is_certain};
}

/* Sends the amount on to the node's callees, or callers. Returns what stays. */
static int64_t spread(struct estimator *estimator, uint32_t id, struct amount amount)
{
    const struct flow *flow = &estimator->flow;
    const struct lists *edges = estimator->is_bottom_up ? &flow->by_callee : &flow->by_caller;
    struct dealer dealer = {amount.cost, .weight = flow->nodes[id].total.cost};

    for (uint32_t i = 0; i < list_size(edges, id); i++) {
        const uint32_t edge = list_of(edges, id)[i];
        const struct pair ends = flow->edges.items[edge];

        if (flow->amounts[edge].cost)
            arrive(estimator, estimator->is_bottom_up ? ends.first : ends.second,
                   part_of(&dealer, amount, flow->amounts[edge]));
    }
    return amount.cost - dealer.dealt;
}

static void note_node(struct estimate *estimate, uint32_t node, bool is_proven)
{
    RESERVE(estimate->is_guessed, estimate->capacity, estimate->stacks.nodes.count);
    while (estimate->count < estimate->stacks.nodes.count)
        estimate->is_guessed[estimate->count++] = false;
    estimate->is_guessed[node] |= !is_proven;
}

/* The callee of `node` that takes the amount; NO_ID if it was folded into (other) instead. */
static uint32_t descend(struct estimator *estimator, uint32_t node, uint64_t depth, uint32_t id,
                        struct amount amount, uint32_t frame)
{
    struct stacks *stacks = &estimator->estimate->stacks;
    const uint64_t deepest = estimator->settings->max_depth;
    const bool is_kept =
        (double)amount.cost >= estimator->smallest && (!deepest || depth < deepest);
    const uint32_t callee =
        is_kept ? stacks_push(stacks, node, frame != NO_ID ? frame : frame_of(estimator, id))
                : stacks_push_other(stacks, node);

    note_node(estimator->estimate, callee, amount.is_proven);
    if (!is_kept)
        *stacks_costs(stacks, callee) += amount.cost;
    return is_kept ? callee : NO_ID;
}

static void plan_visit(struct estimator *estimator, uint32_t node, uint64_t depth, uint32_t id,
                       struct amount amount)
{
    const uint32_t callee =
        amount.cost ? descend(estimator, node, depth, id, amount, NO_ID) : NO_ID;

    RESERVE(estimator->visits, estimator->visit_capacity, estimator->visit_count + 1);
    if (callee != NO_ID)
        estimator->visits[estimator->visit_count++] =
            (struct pending_visit){callee, id, depth + 1, amount};
}

/* What has arrived becomes the node's callees. Hidden ones keep their own cost for it. */
static void settle(struct estimator *estimator, uint32_t node, uint64_t depth)
{
    for (const uint32_t *id = estimator->hidden; id < estimator->hidden + estimator->hidden_count;
         id++)
        if (estimator->is_reached[*id])
            *stacks_costs(&estimator->estimate->stacks, node) +=
                spread(estimator, *id, estimator->arrived[*id]);
    while (estimator->reached_count) {
        const uint32_t id = estimator->reached[--estimator->reached_count];

        estimator->is_reached[id] = false;
        if (estimator->fates[id] != FRAME_DROPPED)
            plan_visit(estimator, node, depth, id, estimator->arrived[id]);
    }
}

/* Cuts the flow down to what has passed no function in focus. `outer` gets each node's total. */
static void find_outer_flow(struct estimator *estimator, struct amount *outer,
                            struct amount *amounts)
{
    const struct flow *flow = &estimator->flow;

    for (uint32_t id = 0; id < flow->count; id++)
        outer[id] = flow->nodes[id].entering;
    for (uint32_t id = flow->count; id-- > 0;) {
        const struct amount passing =
            estimator->fates[id] == FRAME_KEPT ? (struct amount){0, true} : outer[id];
        struct dealer dealer = {passing.cost, .weight = flow->nodes[id].total.cost};

        for (uint32_t i = 0; i < list_size(&flow->by_caller, id); i++) {
            const uint32_t edge = list_of(&flow->by_caller, id)[i];
            struct amount *callee = &outer[flow->edges.items[edge].second];

            amounts[edge] = part_of(&dealer, passing, flow->amounts[edge]);
            callee->cost += amounts[edge].cost;
            callee->is_proven &= amounts[edge].is_proven;
        }
    }
}

static int64_t start_at_focus(struct estimator *estimator)
{
    struct flow *flow = &estimator->flow;
    struct amount *outer = ecalloc(flow->count, sizeof *outer);
    struct amount *amounts = ecalloc(flow->edges.count, sizeof *amounts);
    int64_t total = 0;

    find_outer_flow(estimator, outer, amounts);
    for (uint32_t id = 0; id < flow->count; id++) {
        if (estimator->fates[id] == FRAME_KEPT) {
            arrive(estimator, id, outer[id]);
            total += outer[id].cost;
            note_node(estimator->estimate, STACKS_ROOT, outer[id].is_proven);
        }
        if (estimator->is_bottom_up)
            flow->nodes[id].total = outer[id];
    }
    if (estimator->is_bottom_up && flow->edges.count)
        memcpy(flow->amounts, amounts, flow->edges.count * sizeof *amounts);
    free(amounts);
    free(outer);
    return total;
}

/* A member of a cycle has its own cost, and the cycle for a caller. */
static void start_at_function(struct estimator *estimator, uint32_t function)
{
    const struct components *cycles = &estimator->profile->graph.cycles;
    const struct amount own = {estimator->profile->own_costs[function], true};
    const struct span name = name_of(estimator, function);
    const uint32_t id = cycles->of_node[function];

    if (!own.cost)
        return;
    if (!is_in_cycle(cycles, function) || name_fate(estimator->settings, name) == FRAME_DROPPED) {
        arrive(estimator, id, own);
        return;
    }

    const uint32_t node =
        descend(estimator, STACKS_ROOT, 0, id, own, add_frame(estimator, function, false));

    if (node != NO_ID)
        plan_visit(estimator, node, 1, id, own);
}

static void start(struct estimator *estimator)
{
    const struct stack_settings *settings = estimator->settings;
    const int64_t total = settings->focus ? start_at_focus(estimator) : estimator->profile->whole;

    estimator->smallest = (double)total *
                          (settings->min_share > least_share ? settings->min_share : least_share) /
                          100;
    if (settings->focus)
        return;
    if (estimator->is_bottom_up)
        for (uint32_t function = 0; function < estimator->profile->graph.function_count; function++)
            start_at_function(estimator, function);
    else
        for (uint32_t id = 0; id < estimator->flow.count; id++)
            arrive(estimator, id, estimator->flow.nodes[id].entering);
}

void estimate_open(struct estimate *estimate, const struct profile *profile,
                   const struct stack_settings *settings, bool is_bottom_up)
{
    const size_t count = profile->graph.cycles.count;
    struct estimator estimator = {estimate,
                                  profile,
                                  settings,
                                  .is_bottom_up = is_bottom_up,
                                  .fates = ecalloc(count, sizeof(enum frame_fate)),
                                  .frames = ecalloc(count, sizeof(uint32_t)),
                                  .arrived = ecalloc(count, sizeof(struct amount)),
                                  .reached = ecalloc(count, sizeof(uint32_t)),
                                  .is_reached = ecalloc(count, sizeof(bool)),
                                  .hidden = ecalloc(count, sizeof(uint32_t))};

    *estimate = (struct estimate){0};
    stacks_open(&estimate->stacks, 1);
    note_node(estimate, STACKS_ROOT, true);
    flow_open(&estimator.flow, profile);
    find_fates(&estimator);
    start(&estimator);
    for (settle(&estimator, STACKS_ROOT, 0); estimator.visit_count;) {
        const struct pending_visit visit = estimator.visits[--estimator.visit_count];

        *stacks_costs(&estimate->stacks, visit.node) +=
            spread(&estimator, visit.flow_node, visit.amount);
        settle(&estimator, visit.node, visit.depth);
    }
    flow_close(&estimator.flow);
    free(estimator.fates);
    free(estimator.frames);
    free(estimator.arrived);
    free(estimator.reached);
    free(estimator.is_reached);
    free(estimator.hidden);
    free(estimator.visits);
}

void estimate_close(struct estimate *estimate)
{
    stacks_close(&estimate->stacks);
    free(estimate->is_guessed);
}
