#include "analysis/tree.h"

#include "analysis/estimate.h"
#include "analysis/invert.h"
#include "base/diag.h"
#include "base/limits.h"

/* A profile's stacks, as a request shapes them. */
struct shaped_stacks {
    struct stacks *stacks; /* the profile's own, or those in `made` */
    struct estimate made;
    bool is_estimate;
};

static void replace(struct shaped_stacks *shaped, struct stacks stacks)
{
    stacks_close(&shaped->made.stacks);
    shaped->made.stacks = stacks;
    shaped->made.count = 0;
    shaped->stacks = &shaped->made.stacks;
}

static bool can_estimate(const struct profile *profile)
{
    const struct callgraph *graph = &profile->graph;
    bool is_negative = false;

    for (uint32_t function = 0; function < graph->function_count; function++)
        is_negative |= profile->own_costs[function] < 0;
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        is_negative |= *callgraph_call_costs(graph, arc) < 0;
    if (!graph->arcs.count)
        diag_error(NO_CALLS);
    else if (is_negative)
        diag_error("stacks cannot be estimated from negative costs; try another --cost");
    else if (profile->is_filtered)
        diag_error(
            "rows of a call graph cannot be filtered out of its tree; try --focus or --hide");
    return graph->arcs.count && !is_negative && !profile->is_filtered;
}

/* Without `folding`, stacks that are no estimate are left upright, for the caller to invert. */
static bool shape(struct shaped_stacks *shaped, struct profile *profile,
                  const struct tree_request *request, const struct stack_settings *folding)
{
    const struct selection *selection = &profile->request.selection;
    const bool cuts_first = request->direction == BOTTOM_UP && selection->focus;
    bool must_invert = request->direction != TOP_DOWN;
    struct stacks stacks;

    *shaped = (struct shaped_stacks){&profile->stacks, .is_estimate = profile->basis != STACK_PART};
    if (shaped->is_estimate) {
        struct stack_settings settings = request->settings;

        if (!can_estimate(profile))
            return false;
        if (cuts_first)
            settings = (struct stack_settings){.hide = settings.hide, .focus = settings.focus};
        estimate_open(&shaped->made, profile, &settings, must_invert && !cuts_first);
        shaped->stacks = &shaped->made.stacks;
        must_invert = cuts_first;
    } else if (selection_is_active(selection)) {
        stacks_select(&stacks, shaped->stacks, selection,
                      request->direction == ABOVE_FOCUS ? FOCUS_AND_CALLERS : FOCUS_AND_CALLEES,
                      profile->has_locations || profile->has_qualifiers);
        replace(shaped, stacks);
    }
    if (must_invert && folding) {
        stacks_invert(&stacks, shaped->stacks, folding);
        replace(shaped, stacks);
    }
    return true;
}

static bool check(struct call_tree *tree)
{
    if (!tree->has_overflowed)
        return true;
    diag_error(BEYOND_COUNT_LIMIT);
    call_tree_free(tree);
    return false;
}

bool profile_tree(struct call_tree *tree, struct profile *profile,
                  const struct tree_request *request)
{
    struct shaped_stacks shaped;

    if (!shape(&shaped, profile, request, &request->settings))
        return false;
    *tree = call_tree_from_stacks(shaped.stacks, &request->settings, request->order);
    tree->whole = profile->whole;
    tree->is_estimate = shaped.is_estimate;
    tree->is_total_guessed =
        shaped.is_estimate && (!shaped.made.count || shaped.made.is_guessed[STACKS_ROOT]);
    for (struct branch *branch = tree->branches; branch < tree->branches + tree->count; branch++)
        branch->is_guessed = shaped.is_estimate && (branch->node >= shaped.made.count ||
                                                    shaped.made.is_guessed[branch->node]);
    estimate_close(&shaped.made);
    return check(tree);
}

static void merge(struct stacks *both, size_t side, const struct stacks *stacks)
{
    uint32_t *nodes = ecalloc(stacks->nodes.count, sizeof *nodes);

    for (uint32_t node = STACKS_ROOT; node < stacks->nodes.count; node++) {
        const struct pair link = stacks->nodes.items[node];

        if (node != STACKS_ROOT)
            nodes[node] = stacks_push(both, nodes[link.first],
                                      stacks_frame(both, stacks->frames.items[link.second]));
        stacks_costs(both, nodes[node])[side] = *stacks_costs(stacks, node);
    }
    free(nodes);
}

bool profile_tree_against(struct call_tree *tree, struct profile *profile, struct profile *old,
                          const struct tree_request *request)
{
    struct profile *const sides[] = {profile, old};
    struct tree_request unfolded = *request;
    const bool is_estimate = profile->basis != STACK_PART || old->basis != STACK_PART;
    struct stacks both;
    bool is_shaped = true;

    /* A stack that one side alone had folded would seem to have come or gone. */
    unfolded.settings.min_share = 0;
    stacks_open(&both, COUNT_OF(sides));
    for (size_t side = 0; side < COUNT_OF(sides) && is_shaped; side++) {
        struct shaped_stacks shaped;

        is_shaped = shape(&shaped, sides[side], &unfolded, is_estimate ? &unfolded.settings : NULL);
        if (is_shaped)
            merge(&both, side, shaped.stacks);
        estimate_close(&shaped.made);
    }
    if (request->direction != TOP_DOWN && !is_estimate) {
        struct stacks upright = both;

        stacks_invert(&both, &upright, &request->settings);
        stacks_close(&upright);
    }
    if (is_shaped) {
        *tree = call_tree_from_stacks(&both, &request->settings, request->order);
        tree->whole = profile->whole;
        tree->is_estimate = is_estimate;
    }
    stacks_close(&both);
    return is_shaped && check(tree);
}
