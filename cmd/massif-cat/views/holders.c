/*
 * Who holds the memory: by function, by line or by stack. Massif's tree grows from the allocator
 * outwards, so each path in it is a stack turned round.
 */
#include "massif-cat/views/views.h"

#include "massif-cat/frame.h"

struct holder_step {
    uint32_t frame;
    int64_t unclaimed; /* by its children so far: a stack that ends here */
};

struct holders_view {
    struct heap_sink sink;
    const struct heap_profile *profile;
    struct rows *rows;
    enum sample_table table;
    struct snapshot snapshot;
    struct samples samples;
    struct names texts; /* few of them make up most nodes, so each is parsed once */
    uint32_t *frame_of_text, *stack;
    size_t text_capacity, stack_capacity;
    struct holder_step *path; /* from the first level on */
    size_t depth, path_capacity;
    int64_t unclaimed_heap;
    struct buffer scratch;
};

static void leave_to(struct holders_view *view, size_t depth)
{
    RESERVE(view->stack, view->stack_capacity, view->depth);
    for (; view->depth > depth; view->depth--) {
        const int64_t bytes = view->path[view->depth - 1].unclaimed;

        if (!bytes)
            continue;
        for (size_t i = 0; i < view->depth; i++)
            view->stack[i] = view->path[view->depth - 1 - i].frame;
        samples_add(&view->samples, STACKS_ROOT, view->stack, view->depth, &bytes);
    }
}

static void begin(struct heap_sink *sink, const struct snapshot *snapshot)
{
    struct holders_view *view = (struct holders_view *)sink;

    view->snapshot = *snapshot;
    view->unclaimed_heap = snapshot->heap;
    view->depth = 0;
    samples_clear(&view->samples);
}

static uint32_t frame_of(struct holders_view *view, struct span text)
{
    const size_t count = view->texts.count;
    const uint32_t id = names_add(&view->texts, text);
    struct heap_frame frame;

    if (id == count) {
        frame_parse(&frame, text);
        RESERVE(view->frame_of_text, view->text_capacity, count + 1);
        view->frame_of_text[id] =
            samples_frame(&view->samples, frame_located(&frame, &view->scratch));
    }
    return view->frame_of_text[id];
}

static void take_node(struct heap_sink *sink, const struct heap_node *node)
{
    struct holders_view *view = (struct holders_view *)sink;

    if (node->depth == 0)
        return;
    leave_to(view, node->depth - 1);
    *(view->depth ? &view->path[view->depth - 1].unclaimed : &view->unclaimed_heap) -= node->bytes;
    RESERVE(view->path, view->path_capacity, view->depth + 1);
    view->path[view->depth++] = (struct holder_step){frame_of(view, node->text), node->bytes};
}

static void charge(struct samples *samples, const char *name, int64_t bytes)
{
    const uint32_t frame = samples_frame(samples, (struct frame){span_of(name), .line = UNKNOWN});

    samples_add(samples, STACKS_ROOT, &frame, 1, &bytes);
}

/* No sum is above the snapshot's total, so none overflows. */
static void end(struct heap_sink *sink, bool is_whole)
{
    struct holders_view *view = (struct holders_view *)sink;
    const struct cell labels[] = {cell_if_known(view->snapshot.number),
                                  cell_text(view->profile->in->source)};

    if (!is_whole)
        return;
    leave_to(view, 0);
    charge(&view->samples, OTHER_NAME, view->unclaimed_heap);
    charge(&view->samples, HEAP_OVERHEAD_NAME, view->snapshot.extra);
    charge(&view->samples, THREAD_STACKS_NAME, view->snapshot.stacks);
    samples_write(&view->samples, view->table, view->rows, labels, COUNT_OF(labels));
}

static void close_view(struct heap_sink *sink)
{
    struct holders_view *view = (struct holders_view *)sink;

    rows_close(view->rows);
    samples_close(&view->samples);
    names_free(&view->texts);
    free(view->frame_of_text);
    free(view->stack);
    free(view->path);
    buffer_free(&view->scratch);
    free(view);
}

struct heap_sink *holders_view(struct heap_profile *profile, struct rows *rows,
                               enum sample_table table)
{
    struct holders_view *view = emalloc(sizeof *view);

    *view =
        (struct holders_view){{begin, take_node, end, close_view}, profile, rows, .table = table};
    samples_open(&view->samples, profile->settings, 1, 1U << table);
    return &view->sink;
}
