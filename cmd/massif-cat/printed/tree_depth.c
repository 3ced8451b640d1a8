#include "massif-cat/printed/tree_depth.h"

#include "base/limits.h"
#include "base/memory.h"
#include "massif-cat/frame.h"

enum { CELL_WIDTH = 2 };

/* A node that may still get children. */
struct ancestor {
    size_t node, bars;
    int64_t claimed;
    uint64_t line;
};

struct tree_builder {
    struct printed_tree *tree;
    bool by_columns;
    size_t margin; /* the column of a first-level arrow */
    struct ancestor *path;
    size_t depth, path_capacity; /* path[depth - 1] is the node before */
    uint64_t overfull_line, guessed_line, lost_line, too_deep_line;
};

static struct heap_node *node_at(const struct tree_builder *builder, size_t level)
{
    return &builder->tree->nodes[builder->path[level].node];
}

static void note_first(uint64_t *first, uint64_t line)
{
    if (!*first)
        *first = line;
}

static void close_node(struct tree_builder *builder)
{
    const struct ancestor *closed = &builder->path[--builder->depth];
    struct heap_node *node = node_at(builder, builder->depth);

    if (node->text.size == 0)
        node->bytes = closed->claimed;
    if (closed->claimed > node->bytes ||
        (builder->depth && !count_add(&builder->path[builder->depth - 1].claimed, node->bytes)))
        note_first(&builder->overfull_line, closed->line);
}

static void open_node(struct tree_builder *builder, struct heap_node node, size_t bars,
                      uint64_t line)
{
    struct printed_tree *tree = builder->tree;

    if (builder->depth)
        node_at(builder, builder->depth - 1)->children++;
    node.depth = builder->depth++;
    RESERVE(builder->path, builder->path_capacity, builder->depth);
    builder->path[node.depth] = (struct ancestor){tree->node_count, bars, 0, line};
    RESERVE(tree->nodes, tree->node_capacity, tree->node_count + 1);
    tree->nodes[tree->node_count++] = node;
}

/* With equal bars and no spacer to tell: a sibling must fit in what their parent has left. */
static bool fits_as_sibling(const struct tree_builder *builder, int64_t bytes)
{
    const size_t level = builder->depth - 1;
    const struct heap_node *previous = node_at(builder, level),
                           *parent = node_at(builder, level - 1);
    int64_t claimed = builder->path[level - 1].claimed;

    if (parent->text.size == 0)
        return level == 1 && bytes != previous->bytes;
    if (!count_add(&claimed, previous->bytes))
        return false;
    return bytes <= parent->bytes - claimed && (parent->bytes != claimed || previous->bytes != 0);
}

/* Squeezed, a prefix keeps one bar for each ancestor that has a later sibling, and nothing else. */
static size_t depth_by_bars(struct tree_builder *builder, const struct printed_node *line)
{
    if (builder->depth <= 1)
        return line->bars + 1;

    size_t level = builder->depth - 1;
    const size_t previous_bars = builder->path[level].bars;

    if (line->bars > previous_bars)
        return level + line->bars - previous_bars;
    if (line->bars < previous_bars) {
        while (level > 1 && builder->path[level].bars > line->bars)
            level--;
        return level;
    }
    if (is_placeholder(node_at(builder, level)->text))
        return level;
    if (builder->tree->shows_spacers)
        return line->lines_before ? level : level + 1;
    note_first(&builder->guessed_line, line->line);
    return fits_as_sibling(builder, line->bytes) ? level : level + 1;
}

static void add_line(struct tree_builder *builder, const struct printed_node *line)
{
    const struct span text = {builder->tree->text.data + line->text_start, line->text_size};
    size_t depth = 0;

    if (!line->is_root)
        depth = builder->by_columns ? (line->column - builder->margin) / CELL_WIDTH + 1
                                    : depth_by_bars(builder, line);
    if (depth > LIMIT_FRAMES) {
        note_first(&builder->too_deep_line, line->line);
        return;
    }
    /* One spacer comes before every node but a first child; any more lines were nodes. */
    if (depth > builder->depth || (!line->is_root && line->lines_before > (depth < builder->depth)))
        note_first(&builder->lost_line, line->line);
    while (builder->depth > depth)
        close_node(builder);
    while (builder->depth < depth) {
        const size_t missing = depth - builder->depth;

        open_node(builder, (struct heap_node){0}, line->bars > missing ? line->bars - missing : 0,
                  line->line);
    }
    open_node(builder, (struct heap_node){.bytes = line->bytes, .text = text}, line->bars,
              line->line);
}

static void build(struct tree_builder *builder, bool by_columns)
{
    *builder = (struct tree_builder){builder->tree, by_columns, builder->margin, builder->path,
                                     .path_capacity = builder->path_capacity};
    builder->tree->node_count = 0;
    for (size_t i = 0; i < builder->tree->line_count; i++)
        add_line(builder, &builder->tree->lines[i]);
    while (builder->depth)
        close_node(builder);
}

/* Tries the columns, which are exact if the white space is as printed. */
static bool build_by_columns(struct tree_builder *builder)
{
    const struct printed_tree *tree = builder->tree;
    bool is_indented = false;

    builder->margin = SIZE_MAX;
    for (size_t i = 0; i < tree->line_count; i++)
        if (tree->lines[i].indent < builder->margin)
            builder->margin = tree->lines[i].indent;
    for (size_t i = 0; i < tree->line_count; i++) {
        if ((tree->lines[i].column - builder->margin) % CELL_WIDTH)
            return false;
        is_indented |= tree->lines[i].indent > builder->margin;
    }
    if (!is_indented && !tree->has_wide_gaps)
        return false;
    build(builder, true);
    /* Where only the leading blanks were trimmed, children pose as siblings and cannot all fit. */
    return is_indented || !builder->overfull_line;
}

bool printed_tree_shape(struct printed_tree *tree, struct input *in)
{
    const struct printed_node *last = &tree->lines[tree->line_count - 1];
    struct tree_builder builder = {.tree = tree};

    if (!build_by_columns(&builder))
        build(&builder, false);

    const bool lacks_bytes = builder.path && builder.path[0].claimed < tree->nodes[0].bytes;

    free(builder.path);
    if (builder.lost_line)
        input_loss(in, builder.lost_line, "lines of a tree are missing above this node");
    if (last->bars || (tree->is_last && lacks_bytes))
        input_loss(in, last->line, "a tree is cut off after this node");
    if (builder.guessed_line)
        input_loss(in, builder.guessed_line,
                   "indentation is lost, so depth is inferred from sizes");
    if (builder.too_deep_line)
        input_error_at(in, builder.too_deep_line, BEYOND_FRAME_LIMIT);
    else if (builder.overfull_line)
        input_error_at(in, builder.overfull_line,
                       "this node's callers hold more bytes than it does");
    return !builder.overfull_line && !builder.too_deep_line;
}

void printed_tree_free(struct printed_tree *tree)
{
    free(tree->lines);
    free(tree->nodes);
    buffer_free(&tree->text);
}
