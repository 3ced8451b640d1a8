/* The shape of a printed tree, from prefixes that a paste may have squeezed. */
#ifndef MASSIF_CAT_PRINTED_TREE_DEPTH_H
#define MASSIF_CAT_PRINTED_TREE_DEPTH_H

#include "massif-cat/profile.h"

struct printed_node {
    int64_t bytes;
    size_t text_start, text_size; /* in the tree's text */
    uint64_t line;
    bool is_root;
    size_t indent, column; /* of the line's first mark, and of its arrow */
    size_t bars;
    int64_t lines_before; /* spacers, and lines that the paste's numbers show to be gone */
};

/* Starts zeroed. */
struct printed_tree {
    struct printed_node *lines;
    size_t line_count, line_capacity;
    struct buffer text;
    bool has_wide_gaps; /* two blanks in a row, so white space may be as printed */
    bool shows_spacers; /* a spacer would have been seen, as a line or as a gap in the numbers */

    bool is_last; /* nothing of the report follows it */

    /* The result: nodes in preorder, with one for each ancestor whose line is lost. */
    struct heap_node *nodes;
    size_t node_count, node_capacity;
};

/* Fills in the nodes, and notes what was inferred or lost. False after an error. */
bool printed_tree_shape(struct printed_tree *tree, struct input *in);

void printed_tree_free(struct printed_tree *tree);

#endif
