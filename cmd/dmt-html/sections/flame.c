/* The tree of stacks as JSON, for flame.js to draw. */
#include "dmt-html/sections/sections.h"

#include "base/diag.h"
#include "base/limits.h"
#include "base/settings.h"
#include "text/number.h"

/* Where a node of the store was last put in our tree. */
struct copy {
    uint32_t root, node;
};

struct flame {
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
static uint32_t copy_stack(struct flame *flame, uint32_t root, uint32_t stack)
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
static bool grow_tree(struct flame *flame)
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

/* Each is a name, and the anchor of its function or "". */
static void put_names(struct buffer *out, const struct flame *flame, const struct chapter *chapter)
{
    const struct names *names = &flame->tree.frames;

    for (size_t i = 0; i < names->count; i++) {
        const uint32_t text = names_find(&flame->slice->table->store->texts, names->items[i]);
        const uint32_t function = graph_find(&chapter->graph, text);

        put_string(out, i ? ",\n[\"" : "[\"");
        put_escaped(out, names->items[i], ESCAPE_JSON);
        put_string(out, "\",\"");
        if (has_anchor(chapter, function)) {
            put_string(out, chapter->prefix);
            put_char(out, 'm');
            put_integer(out, function, 0);
        }
        put_string(out, "\"]");
    }
}

/*
 * Each is its caller's place in the list, its name's, and its inclusive cost: a string, because a
 * number of JSON's holds only 53 bits. The root is first, and has no caller or name.
 */
static void put_nodes(struct buffer *out, struct flame *flame)
{
    const struct pair *nodes = flame->tree.nodes.items;
    const uint32_t node_count = (uint32_t)flame->tree.nodes.count;
    uint32_t *places = ecalloc(node_count, sizeof *places), count = 0;

    /* stacks_fold has shown that these sums fit. */
    for (uint32_t node = node_count - 1; node > STACKS_ROOT; node--)
        *stacks_costs(&flame->tree, nodes[node].first) += *stacks_costs(&flame->tree, node);
    for (uint32_t node = 0; node < node_count; node++) {
        const struct decimal cost = {*stacks_costs(&flame->tree, node), flame->scale};

        if (!cost.units)
            continue;
        places[node] = count++;
        put_string(out, node ? ",[" : "[");
        put_integer(out, node ? (int64_t)places[nodes[node].first] : -1, 0);
        put_char(out, ',');
        put_integer(out, node ? (int64_t)nodes[node].second : -1, 0);
        put_string(out, ",\"");
        put_decimal(out, cost, 0);
        put_string(out, "\"]");
    }
    free(places);
}

static void put_data(struct buffer *out, struct flame *flame, const struct chapter *chapter)
{
    put_string(out, "<div class=\"flame\"><script type=\"application/json\">{\"unit\":\"");
    put_unit(out, flame->slice->table->header.columns[0].name);
    put_string(out, "\",\"names\":[");
    put_names(out, flame, chapter);
    put_string(out, "],\n\"nodes\":[");
    put_nodes(out, flame);
    put_string(out, "]}</script><noscript><p class=\"note\">The flame graph needs scripts.</p>"
                    "</noscript></div>\n");
}

void put_flame(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    struct flame flame = {
        slice, .scale = largest_scale(slice),
        .copies = ecalloc(slice->table->store->stacks.nodes.count, sizeof *flame.copies)};
    int64_t total = 0;

    stacks_open(&flame.tree, 1);
    if (!grow_tree(&flame) || !stacks_fold(&flame.tree, settings.min_share, &total)) {
        if (diag_status() != STATUS_FAILED)
            diag_error(BEYOND_COUNT_LIMIT);
        put_string(out, "<p class=\"note\">The costs are too large to add.</p>\n");
    } else if (total == 0) {
        put_string(out, "<p class=\"note\">Nothing was recorded.</p>\n");
    } else {
        put_data(out, &flame, chapter);
    }
    stacks_close(&flame.tree);
    free(flame.copies);
    free(flame.path.nodes);
}
