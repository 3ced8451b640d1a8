#include "draw/flame/plan.h"

#include "analysis/invert.h"
#include "text/number.h"

#define VANISHED_NAME "(vanished)"

/* Stacks turned upside down share few frames, and the work grows with the square of their depth. */
static const double least_caller_share = 0.01;
enum { MOST_CALLERS = 256 };

struct tree_request flame_request(enum tree_direction direction,
                                  const struct stack_settings *settings)
{
    struct tree_request request = {direction, *settings, SIBLINGS_BY_COST};

    if (direction == TOP_DOWN) {
        request.settings.min_share = 0;
        request.settings.max_depth = 0;
        return request;
    }
    if (settings->min_share < least_caller_share)
        request.settings.min_share = least_caller_share;
    if (!settings->max_depth || settings->max_depth > MOST_CALLERS)
        request.settings.max_depth = MOST_CALLERS;
    return request;
}

static void add_losses(struct stacks *stacks, const struct call_tree *tree)
{
    uint32_t *callers = ecalloc((size_t)tree->height + 1, sizeof *callers); /* by depth */

    for (size_t i = 0; i < tree->count; i++) {
        const struct branch *branch = &tree->branches[i];
        const uint32_t node = stacks_push(stacks, callers[branch->depth],
                                          stacks_frame(stacks, tree->frames[branch->frame]));

        callers[branch->depth + 1] = node;
        if (tree->old[i].self > branch->self)
            *stacks_costs(stacks, node) = tree->old[i].self - branch->self;
    }
    free(callers);
}

/* What each stack costs less than before, which frames as wide as their new cost cannot show. */
static struct call_tree tree_of_losses(const struct flame *flame, enum tree_direction direction)
{
    const struct tree_request request = flame_request(direction, &flame->folding);
    struct stacks losses, inverted;

    stacks_open(&losses, 1);
    add_losses(&losses, flame->top_down);
    if (direction != TOP_DOWN) {
        stacks_invert(&inverted, &losses, &request.settings);
        stacks_close(&losses);
        losses = inverted;
    }

    struct call_tree tree = call_tree_from_stacks(&losses, &request.settings, request.order);

    tree.whole = flame->top_down->whole;
    stacks_close(&losses);
    return tree;
}

static bool has_other(const struct call_tree *tree)
{
    for (uint32_t frame = 0; frame < tree->frame_count; frame++)
        if (span_is(tree->frames[frame], OTHER_NAME))
            return true;
    return false;
}

static void write_note(struct flame_plan *plan, const struct flame *flame,
                       enum tree_direction direction)
{
    const struct stack_settings folding = flame_request(direction, &flame->folding).settings;

    if (direction != TOP_DOWN && has_other(plan->present.tree))
        put_format(&plan->note, "Frames under %g%%, or below level %d, are in " OTHER_NAME ". ",
                   folding.min_share, (int)folding.max_depth);
    else if (plan->present.tree->is_estimate && has_other(plan->present.tree))
        put_string(&plan->note, "Frames too small to estimate are in " OTHER_NAME ". ");
    put_fold_note(&plan->note, &plan->present);
    if (plan->vanished.folded_count) {
        put_string(&plan->note, "Below " VANISHED_NAME ": ");
        put_grouped(&plan->note, (int64_t)plan->vanished.folded_count, 0);
        put_string(&plan->note, " folded. ");
    }
    plan->note.size = span_trim_end(buffer_span(&plan->note)).size;
}

void flame_plan_open(struct flame_plan *plan, const struct flame *flame,
                     enum tree_direction direction, struct fold_limits limits)
{
    const struct call_tree *tree = direction == TOP_DOWN ? flame->top_down : flame->bottom_up;

    *plan = (struct flame_plan){0};
    if (tree->old)
        plan->losses = tree_of_losses(flame, direction);
    if (plan->losses.total) {
        limits.bytes /= 2;
        plan->vanished = fold_tree(&plan->losses, SPAN(VANISHED_NAME), &limits);
    }
    plan->present = fold_tree(tree, SPAN(ALL_NAME), &limits);
    write_note(plan, flame, direction);
}

void flame_plan_close(struct flame_plan *plan)
{
    free(plan->present.rows);
    free(plan->vanished.rows);
    buffer_free(&plan->note);
    call_tree_free(&plan->losses);
}
