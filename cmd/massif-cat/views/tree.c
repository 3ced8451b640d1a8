/* The tree view: a row for each node, as it comes. */
#include "massif-cat/views/views.h"

#include "collections/names.h"
#include "massif-cat/frame.h"

enum { BYTES, DEPTH, FUNCTION, FILE_NAME, LINE, OBJECT, ADDRESS, SNAPSHOT, SOURCE, COLUMN_COUNT };
enum { MOST_FRAMES = 8192 };

/* Few texts make up most nodes, so each is parsed once, into a row that lacks only its numbers. */
struct known_frame {
    struct cell row[COLUMN_COUNT];
    bool is_hidden;
};

struct tree_view {
    struct heap_sink sink;
    const struct stack_settings *settings;
    struct renamer renamer;
    struct rows *rows;
    int64_t snapshot;
    struct names texts;
    struct known_frame *frames, root;
    size_t frame_capacity;
    size_t *shown_depths; /* by depth, counting only the ancestors that are shown */
    size_t depth_capacity;
    struct buffer scratch;
};

static void learn_frame(struct tree_view *view, uint32_t id)
{
    struct heap_frame frame;

    frame_parse(&frame, view->texts.items[id]);

    const struct frame shown = rename_frame(&view->renamer, frame_located(&frame, &view->scratch));

    RESERVE(view->frames, view->frame_capacity, view->texts.count);
    view->frames[id] = (struct known_frame){
        .row = {[FUNCTION] = cell_text(arena_copy(&view->texts.arena, shown.function)),
                [FILE_NAME] = cell_text(shown.file),
                [LINE] = cell_if_known(frame.line),
                [OBJECT] = cell_text(shown.object),
                [ADDRESS] = frame.has_address ? cell_address(frame.address) : cell_empty(),
                [SOURCE] = view->root.row[SOURCE]},
        .is_hidden = frame_fate(view->settings, &shown) == FRAME_DROPPED,
    };
}

static struct known_frame *find_frame(struct tree_view *view, struct span text)
{
    if (view->texts.count == MOST_FRAMES)
        names_free(&view->texts);

    const size_t count = view->texts.count;
    const uint32_t id = names_add(&view->texts, text);

    if (id == count)
        learn_frame(view, id);
    return &view->frames[id];
}

static void begin(struct heap_sink *sink, const struct snapshot *snapshot)
{
    struct tree_view *view = (struct tree_view *)sink;

    view->snapshot = snapshot->number;
    rows_set_total(view->rows, (struct decimal){snapshot->total, 0});
}

static void take_node(struct heap_sink *sink, const struct heap_node *node)
{
    struct tree_view *view = (struct tree_view *)sink;
    struct known_frame *frame = node->depth ? find_frame(view, node->text) : &view->root;
    const size_t depth = node->depth ? view->shown_depths[node->depth - 1] + !frame->is_hidden : 0;

    RESERVE(view->shown_depths, view->depth_capacity, node->depth + 1);
    view->shown_depths[node->depth] = depth;
    if (frame->is_hidden || node->text.size == 0)
        return;
    frame->row[BYTES] = cell_count(node->bytes);
    frame->row[DEPTH] = cell_count((int64_t)depth);
    frame->row[SNAPSHOT] = cell_if_known(view->snapshot);
    rows_add(view->rows, frame->row);
}

static void close_view(struct heap_sink *sink)
{
    struct tree_view *view = (struct tree_view *)sink;

    rows_close(view->rows);
    renamer_close(&view->renamer);
    names_free(&view->texts);
    free(view->frames);
    free(view->shown_depths);
    buffer_free(&view->scratch);
    free(view);
}

struct heap_sink *tree_view(struct heap_profile *profile, struct rows *rows)
{
    struct tree_view *view = emalloc(sizeof *view);

    *view = (struct tree_view){
        {begin, take_node, NULL, close_view}, &profile->settings->stacks, .rows = rows};
    renamer_open(&view->renamer, &profile->settings->names);
    view->root.row[FUNCTION] = cell_string(ALL_NAME);
    view->root.row[SOURCE] = cell_text(profile->in->source);
    return &view->sink;
}
