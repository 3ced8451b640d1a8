#include "draw/flame/hidden.h"

static int compare_functions(const void *left, const void *right)
{
    const struct hidden_function *a = left, *b = right;

    if (a->inclusive != b->inclusive)
        return a->inclusive > b->inclusive ? -1 : 1;
    return span_compare(a->frame, b->frame);
}

struct hidden_function *list_hidden_functions(const struct folded_tree *folded, size_t *count)
{
    const struct call_tree *tree = folded->tree;
    struct hidden_function *functions = ecalloc(tree->frame_count, sizeof *functions);
    size_t *covered_until = ecalloc(tree->frame_count, sizeof *covered_until);

    for (size_t i = 0; i < tree->count; i++) {
        const struct branch *branch = &tree->branches[i];
        struct hidden_function *function = &functions[branch->frame];

        function->frame = tree->frames[branch->frame];
        function->self += branch->self;
        if (i >= covered_until[branch->frame]) { /* recursion counts once */
            covered_until[branch->frame] = i + branch->size;
            function->inclusive += branch->inclusive;
            function->hidden += is_drawn(folded, branch) ? 0 : branch->inclusive;
        }
    }
    *count = 0;
    for (uint32_t frame = 0; frame < tree->frame_count; frame++)
        if (functions[frame].hidden && !span_is(functions[frame].frame, OTHER_NAME))
            functions[(*count)++] = functions[frame];
    qsort(functions, *count, sizeof *functions, compare_functions);
    free(covered_until);
    return functions;
}
