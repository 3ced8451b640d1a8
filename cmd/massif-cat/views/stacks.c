/*
 * The stacks view. Massif's tree grows from the allocator outwards, so each path is turned round.
 */
#include "massif-cat/views/views.h"

#include "massif-cat/frame.h"
#include "profile/stacks.h"

struct frame_step {
    uint32_t frame;
    int64_t unclaimed; /* by its children so far: a stack that ends here */
};

struct stacks_view {
    struct heap_sink sink;
    const struct heap_profile *profile;
    struct rows *rows;
    struct snapshot snapshot;
    struct stacks stacks;
    struct frame_step *path; /* from the first level on */
    size_t depth, path_capacity;
    int64_t unclaimed_heap;
    struct buffer scratch;
};

static void leave_to(struct stacks_view *view, size_t depth)
{
    for (; view->depth > depth; view->depth--) {
        const int64_t bytes = view->path[view->depth - 1].unclaimed;
        uint32_t stack = STACKS_ROOT;

        for (size_t level = view->depth; bytes && level-- > 0;)
            stack = stacks_push(&view->stacks, stack, view->path[level].frame);
        *stacks_costs(&view->stacks, stack) += bytes;
    }
}

static void begin(struct heap_sink *sink, const struct snapshot *snapshot)
{
    struct stacks_view *view = (struct stacks_view *)sink;

    view->snapshot = *snapshot;
    view->unclaimed_heap = snapshot->heap;
    view->depth = 0;
    stacks_open(&view->stacks, 1, view->profile->settings->stacks.hide);
}

static void take_node(struct heap_sink *sink, const struct heap_node *node)
{
    struct stacks_view *view = (struct stacks_view *)sink;
    struct heap_frame frame;

    if (node->depth == 0)
        return;
    leave_to(view, node->depth - 1);
    *(view->depth ? &view->path[view->depth - 1].unclaimed : &view->unclaimed_heap) -= node->bytes;
    frame_parse(&frame, node->text);
    RESERVE(view->path, view->path_capacity, view->depth + 1);
    view->path[view->depth++] = (struct frame_step){
        stacks_frame(&view->stacks, frame_name(&frame, &view->scratch)), node->bytes};
}

static void charge(struct stacks *stacks, const char *name, int64_t bytes)
{
    const uint32_t stack = stacks_push_all(stacks, STACKS_ROOT, span_of(name));

    *stacks_costs(stacks, stack) += bytes;
}

static void add_rows(struct stacks_view *view)
{
    struct stack_cursor cursor;
    int64_t total;

    leave_to(view, 0);
    charge(&view->stacks, OTHER_NAME, view->unclaimed_heap);
    charge(&view->stacks, OVERHEAD_NAME, view->snapshot.extra);
    charge(&view->stacks, STACKS_NAME, view->snapshot.stacks);
    /* The total is the snapshot's, which fits. */
    stacks_fold(&view->stacks, &view->profile->settings->stacks, &total);
    rows_set_total(view->rows, (struct decimal){total, 0});
    for (stack_cursor_open(&cursor, &view->stacks); stack_cursor_next(&cursor);)
        rows_add(view->rows, (const struct cell[]){
                                 cell_count(*stacks_costs(&view->stacks, cursor.node)),
                                 cell_stack(buffer_span(&cursor.frames)),
                                 cell_if_known(view->snapshot.number),
                                 cell_text(view->profile->in->source),
                             });
    stack_cursor_close(&cursor);
}

static void end(struct heap_sink *sink, bool is_whole)
{
    struct stacks_view *view = (struct stacks_view *)sink;

    if (is_whole)
        add_rows(view);
    stacks_close(&view->stacks);
}

static void close_view(struct heap_sink *sink)
{
    struct stacks_view *view = (struct stacks_view *)sink;

    rows_close(view->rows);
    free(view->path);
    buffer_free(&view->scratch);
    free(view);
}

struct heap_sink *stacks_view(struct heap_profile *profile, struct rows *rows)
{
    struct stacks_view *view = emalloc(sizeof *view);

    *view = (struct stacks_view){{begin, take_node, end, close_view}, profile, .rows = rows};
    return &view->sink;
}
