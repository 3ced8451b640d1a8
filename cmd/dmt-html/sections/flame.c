/* A chapter's stacks as a flame graph. */
#include "dmt-html/sections/sections.h"

#include "base/diag.h"
#include "base/limits.h"
#include "draw/flame.h"
#include "text/number.h"

/* Where a node of the store was last put in our tree. */
struct copy {
    uint32_t root, node;
};

struct chapter_stacks {
    const struct slice *slice;
    struct stacks tree;
    int scale;           /* of all its costs */
    struct copy *copies; /* by the store's node */
    struct path path;
};

static int largest_scale(const struct slice *slice)
{
    int scale = 0;

    for (size_t i = 0; i < slice->count; i++) {
        const struct cell cost = table_cell(slice->table, slice->rows[i], 0);

        scale = cell_number(&cost).scale > scale ? cell_number(&cost).scale : scale;
    }
    return scale;
}

/* The node for one of the store's stacks, below `root`. */
static uint32_t copy_stack(struct chapter_stacks *flame, uint32_t root, uint32_t stack)
{
    const struct store *store = flame->slice->table->store;
    const struct path *path = &flame->path;
    uint32_t node = root;

    store_path(store, stack, &flame->path);
    for (size_t i = path->count; i-- > 0;) {
        struct copy *copy = &flame->copies[path->nodes[i]];

        if (!copy->node || copy->root != root) {
            const uint32_t frame = stacks_frame(&flame->tree, store_frame(store, path->nodes[i]));

            *copy = (struct copy){root, stacks_push(&flame->tree, node, frame)};
        }
        node = copy->node;
    }
    return node;
}

/* Where there are several threads, each is a frame above its stacks. False on overflow. */
static bool grow_tree(struct chapter_stacks *flame)
{
    const struct stored_table *table = flame->slice->table;
    const int stack = table_column(table, "stack"), thread = table_column(table, "thread");
    const bool has_threads = !slice_is_constant(flame->slice, thread);
    struct buffer name = {0};
    bool fits = true;

    for (size_t i = 0; i < flame->slice->count && fits; i++) {
        const uint32_t row = flame->slice->rows[i];
        const struct cell cell = table_cell(table, row, 0);
        struct decimal cost = cell_number(&cell);
        uint32_t node = STACKS_ROOT;

        if (has_threads) {
            buffer_set(&name, SPAN("(thread "));
            put_span(&name, table_text(table, row, thread));
            put_char(&name, ')');
            node = stacks_push(&flame->tree, node, stacks_frame(&flame->tree, buffer_span(&name)));
        }
        node = copy_stack(flame, node, table_id(table, row, stack));
        fits = decimal_widen(&cost, flame->scale) &&
               count_add(stacks_costs(&flame->tree, node), cost.units);
    }
    buffer_free(&name);
    return fits;
}

struct frame_linker {
    const struct chapter *chapter;
    struct buffer anchor;
};

static struct flame_function describe(struct span name, void *context)
{
    struct frame_linker *linker = context;
    const uint32_t function = graph_find(&linker->chapter->graph, name);

    linker->anchor.size = 0;
    if (has_anchor(linker->chapter, function))
        put_format(&linker->anchor, "%sm%u", linker->chapter->prefix, function);
    return (struct flame_function){name, .anchor = buffer_span(&linker->anchor)};
}

static void put_data(struct buffer *out, const struct chapter *chapter, const struct flame *flame)
{
    struct frame_linker linker = {.chapter = chapter};
    struct flame_names names = {describe, .context = &linker};

    put_char(out, '[');
    put_flame_graph(out, &names, flame);
    put_char(out, ',');
    put_flame_names(out, &names);
    put_char(out, ']');
    flame_names_free(&names);
    buffer_free(&linker.anchor);
}

void put_flame(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    struct chapter_stacks flame = {
        slice, .scale = largest_scale(slice),
        .copies = ecalloc(slice->table->store->stacks.nodes.count, sizeof *flame.copies)};
    stacks_open(&flame.tree, 1);

    const bool fits = grow_tree(&flame);
    const struct measure measure = {cost_name(slice->table->header.columns[0].name), flame.scale};
    struct call_tree tree =
        call_tree_from_stacks(&flame.tree, &chapter->store->settings->stacks, SIBLINGS_BY_COST);

    if (!fits || tree.has_overflowed) {
        if (diag_status() != STATUS_FAILED)
            diag_error(BEYOND_COUNT_LIMIT);
        put_string(out, "<p class=\"note\">The costs are too large to add.</p>\n");
    } else if (tree.total == 0) {
        put_string(out, "<p class=\"note\">Nothing was recorded.</p>\n");
    } else {
        put_string(out, "<div class=\"flame\"><script type=\"application/json\">");
        put_data(out, chapter, &(struct flame){&tree, .measure = measure, .most_bytes = 6000000});
        put_string(out, "</script><noscript><p class=\"note\">The flame graph needs "
                        "scripts.</p></noscript></div>\n");
    }
    call_tree_free(&tree);
    stacks_close(&flame.tree);
    free(flame.copies);
    free(flame.path.nodes);
}
