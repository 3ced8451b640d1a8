/* The functions view: what each function asked the allocator for, and all it is responsible for. */
#include "massif-cat/views/views.h"

#include "collections/names.h"
#include "massif-cat/frame.h"
#include "text/pattern.h"

enum { KEY_CELLS = 3 }; /* function, file, object */

struct heap_function {
    int64_t self, inclusive;
    size_t times_on_path; /* so that recursion counts once */
    bool is_hidden;
};

struct function_step {
    uint32_t function; /* NO_ID for the root, a placeholder or a hidden frame */
    bool is_charged; /* its bytes are the self cost of this frame or of one nearer the allocator */
};

struct functions_view {
    struct heap_sink sink;
    const struct heap_profile *profile;
    struct rows *rows;
    struct snapshot snapshot;
    struct names keys;
    struct heap_function *functions;
    size_t function_capacity;
    struct function_step *path;
    size_t depth, path_capacity;
    int64_t charged;
    struct buffer key, scratch;
};

static uint32_t find_function(struct functions_view *view, struct span name, struct span file,
                              struct span object)
{
    const size_t count = view->keys.count;

    view->key.size = 0;
    put_packed_cells(&view->key,
                     (const struct cell[]){cell_text(name), cell_text(file), cell_text(object)},
                     KEY_CELLS);

    const uint32_t id = names_add(&view->keys, buffer_span(&view->key));

    if (id == count) {
        RESERVE(view->functions, view->function_capacity, count + 1);
        view->functions[id] = (struct heap_function){
            .is_hidden = pattern_matches(view->profile->settings->stacks.hide, name)};
    }
    return id;
}

static void leave_to(struct functions_view *view, size_t depth)
{
    while (view->depth > depth)
        if (view->path[--view->depth].function != NO_ID)
            view->functions[view->path[view->depth].function].times_on_path--;
}

static void begin(struct heap_sink *sink, const struct snapshot *snapshot)
{
    struct functions_view *view = (struct functions_view *)sink;

    view->snapshot = *snapshot;
    view->charged = 0;
    view->depth = 0;
    names_free(&view->keys);
}

static void take_node(struct heap_sink *sink, const struct heap_node *node)
{
    struct functions_view *view = (struct functions_view *)sink;
    struct function_step step = {NO_ID, node->depth && view->path[node->depth - 1].is_charged};
    struct heap_frame frame;

    leave_to(view, node->depth);
    frame_parse(&frame, node->depth ? node->text : SPAN(""));
    if (!frame.is_placeholder) {
        const uint32_t id =
            find_function(view, frame_name(&frame, &view->scratch), frame.file, frame.object);
        struct heap_function *function = &view->functions[id];

        if (!function->is_hidden) {
            if (function->times_on_path++ == 0)
                function->inclusive += node->bytes;
            if (!step.is_charged) {
                function->self += node->bytes;
                view->charged += node->bytes;
            }
            step = (struct function_step){id, true};
        }
    } else if (node->depth) {
        step.is_charged = true; /* what is above a lost line did not call the allocator itself */
    }
    RESERVE(view->path, view->path_capacity, view->depth + 1);
    view->path[view->depth++] = step;
}

static void add_row(const struct functions_view *view, int64_t self, int64_t inclusive,
                    const struct cell key[KEY_CELLS])
{
    if (inclusive)
        rows_add(view->rows,
                 (const struct cell[]){cell_count(self), cell_count(inclusive), key[0], key[1],
                                       key[2], cell_if_known(view->snapshot.number),
                                       cell_text(view->profile->in->source)});
}

static void add_remainder(const struct functions_view *view, const char *name, int64_t bytes)
{
    add_row(view, bytes, bytes,
            (const struct cell[]){cell_string(name), cell_empty(), cell_empty()});
}

static void end(struct heap_sink *sink, bool is_whole)
{
    const struct functions_view *view = (struct functions_view *)sink;

    if (!is_whole)
        return;
    rows_set_total(view->rows, (struct decimal){view->snapshot.total, 0});
    for (size_t id = 0; id < view->keys.count; id++) {
        struct cell key[KEY_CELLS];

        unpack_cells(view->keys.items[id], key, KEY_CELLS);
        add_row(view, view->functions[id].self, view->functions[id].inclusive, key);
    }
    add_remainder(view, OTHER_NAME, view->snapshot.heap - view->charged);
    add_remainder(view, OVERHEAD_NAME, view->snapshot.extra);
    add_remainder(view, STACKS_NAME, view->snapshot.stacks);
}

static void close_view(struct heap_sink *sink)
{
    struct functions_view *view = (struct functions_view *)sink;

    rows_close(view->rows);
    names_free(&view->keys);
    free(view->functions);
    free(view->path);
    buffer_free(&view->key);
    buffer_free(&view->scratch);
    free(view);
}

struct heap_sink *functions_view(struct heap_profile *profile, struct rows *rows)
{
    struct functions_view *view = emalloc(sizeof *view);

    *view = (struct functions_view){{begin, take_node, end, close_view}, profile, .rows = rows};
    return &view->sink;
}
