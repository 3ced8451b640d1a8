#include "draw/flame/hidden.h"

static int compare_functions(const void *left, const void *right)
{
    const struct hidden_function *a = left, *b = right;

    if (a->inclusive != b->inclusive)
        return a->inclusive > b->inclusive ? -1 : 1;
    return span_compare(a->frame, b->frame);
}

/* Fills in one for each frame of the tree. */
static void sum_functions(struct hidden_function *functions, const struct folded_tree *folded)
{
    const struct call_tree *tree = folded->tree;
    size_t *covered_until = ecalloc(tree->frame_count, sizeof *covered_until);

    for (size_t i = 0; i < tree->count; i++) {
        const struct branch *branch = &tree->branches[i];
        struct hidden_function *function = &functions[branch->frame];

        function->self += branch->self;
        if (i >= covered_until[branch->frame]) { /* recursion counts once */
            covered_until[branch->frame] = i + branch->size;
            function->inclusive += branch->inclusive;
            function->hidden += is_drawn(folded, branch) ? 0 : branch->inclusive;
        }
    }
    for (uint32_t frame = 0; frame < tree->frame_count; frame++)
        functions[frame].frame = tree->frames[frame];
    free(covered_until);
}

/* Namesakes among the totals share a frame, and may share a stack. Returns how many there are. */
static size_t take_totals(struct hidden_function *functions, const struct flame *flame)
{
    const struct call_tree *tree = flame->top_down;
    bool *has_total = ecalloc(tree->frame_count + flame->total_count, sizeof *has_total);
    struct names frames = {0};

    for (uint32_t frame = 0; frame < tree->frame_count; frame++)
        names_add(&frames, tree->frames[frame]);
    for (size_t i = 0; i < flame->total_count; i++) {
        const struct flame_total *total = &flame->totals[i];
        const uint32_t id = names_add(&frames, total->frame);
        struct hidden_function *function = &functions[id];
        const int64_t drawn = function->inclusive - function->hidden;

        if (!has_total[id])
            *function = (struct hidden_function){total->frame, .hidden = -drawn};
        has_total[id] = true;
        function->self += total->self;
        if (total->least > function->inclusive)
            function->inclusive = total->least;
        if (!count_add(&function->hidden, total->most))
            function->hidden = tree->total;
    }

    const size_t count = frames.count;

    names_free(&frames);
    free(has_total);
    return count;
}

struct hidden_function *list_hidden_functions(const struct flame *flame,
                                              const struct folded_tree *folded, size_t *count)
{
    size_t known = folded->tree->frame_count;
    struct hidden_function *functions = ecalloc(known + flame->total_count, sizeof *functions);

    sum_functions(functions, folded);
    if (flame->total_count)
        known = take_totals(functions, flame);
    *count = 0;
    for (size_t i = 0; i < known; i++)
        if (functions[i].hidden > 0 && !span_is(functions[i].frame, OTHER_NAME))
            functions[(*count)++] = functions[i];
    qsort(functions, *count, sizeof *functions, compare_functions);
    return functions;
}

struct flame_total *list_estimate_totals(const struct profile *profile, size_t *count)
{
    const struct callgraph *graph = &profile->graph;

    *count =
        profile->basis == STACK_PART || profile->request.hides || profile->request.selection.focus
            ? 0
            : graph->function_count;

    struct flame_total *totals = ecalloc(*count, sizeof *totals);

    for (uint32_t id = 0; id < *count; id++) {
        const int64_t self = profile->own_costs[id], inclusive = *callgraph_inclusive(graph, id);
        const bool is_known = graph->functions[id].has_inclusive && inclusive <= profile->whole;

        totals[id] = (struct flame_total){profile_text(profile, graph->functions[id].key.name),
                                          self, is_known ? inclusive : self,
                                          is_known ? inclusive : *callgraph_cycle_costs(graph, id)};
    }
    return totals;
}
