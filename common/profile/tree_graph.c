/* The functions and calls of a call tree, added to a call graph. */
#include "profile/call_tree.h"

/* Adds a branch's inclusive cost, unless it lies within the last branch that was added there. */
static bool add_outermost(struct callgraph *graph, int64_t *sum, size_t *covered_until,
                          const struct branch *branch, size_t place)
{
    if (place < *covered_until)
        return false;
    callgraph_add(graph, sum, &branch->inclusive);
    *covered_until = place + branch->size;
    return true;
}

static struct function_key key_of(struct names *texts, struct span frame, bool is_qualified)
{
    if (!is_qualified)
        return (struct function_key){.name = names_add(texts, frame)};

    const struct function_name function = function_name_of(frame);
    struct function_key key = {.name = names_add(texts, function.name)};

    key.signature = names_add(texts, function.signature);
    key.file = names_add(texts, function.file);
    key.object = names_add(texts, function.object);
    return key;
}

/* Each frame as a line of a function. A function's own file is that of its first frame. */
static struct source_line *list_functions(const struct call_tree *tree, struct callgraph *graph,
                                          struct names *texts, bool are_located, bool are_qualified)
{
    struct source_line *lines = ecalloc(tree->frame_count, sizeof *lines);

    for (uint32_t i = 0; i < tree->frame_count; i++) {
        const struct frame frame = frame_of_text(tree->frames[i], are_located);
        const uint32_t id = callgraph_list(graph, key_of(texts, frame.function, are_qualified));
        struct function *function = &graph->functions[id];

        lines[i] = (struct source_line){id, NO_ID, names_add(texts, frame.file),
                                        frame.line > 0 ? (uint32_t)frame.line : 0};
        function->has_inclusive = true;
        function->key.file = function->key.file ? function->key.file : lines[i].file;
    }
    return lines;
}

static void add_to_line(struct tally *lines, struct source_line line, uint32_t callee, int64_t cost)
{
    line.callee = callee;
    if (lines && line.file && cost)
        tally_add(lines, KEY(line), &cost);
}

void call_tree_add_to_graph(const struct call_tree *tree, struct callgraph *graph,
                            struct names *texts, struct tally *lines, bool are_qualified)
{
    struct source_line *frames = list_functions(tree, graph, texts, lines != NULL, are_qualified);
    struct source_line *path = ecalloc(tree->height, sizeof *path);
    size_t *function_covered = ecalloc(graph->function_count, sizeof(size_t));
    size_t *call_covered = ecalloc(graph->arcs.count + tree->count, sizeof(size_t));

    graph->has_overflowed |= tree->has_overflowed;
    for (size_t i = 0; i < tree->count; i++) {
        const struct branch *branch = &tree->branches[i];
        const uint32_t id = (path[branch->depth] = frames[branch->frame]).function;

        callgraph_add(graph, callgraph_self(graph, id), &branch->self);
        add_to_line(lines, path[branch->depth], NO_ID, branch->self);
        add_outermost(graph, callgraph_inclusive(graph, id), &function_covered[id], branch, i);
        if (branch->depth) {
            const uint32_t arc = callgraph_arc(graph, path[branch->depth - 1].function, id);

            graph->calls[arc].has_costs = true;
            if (add_outermost(graph, callgraph_call_costs(graph, arc), &call_covered[arc], branch,
                              i))
                add_to_line(lines, path[branch->depth - 1], id, branch->inclusive);
        }
    }
    free(frames);
    free(call_covered);
    free(function_covered);
    free(path);
}
