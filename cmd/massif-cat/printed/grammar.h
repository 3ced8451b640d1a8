/* The kinds of line in an ms_print report. */
#ifndef MASSIF_CAT_PRINTED_GRAMMAR_H
#define MASSIF_CAT_PRINTED_GRAMMAR_H

#include "massif-cat/profile.h"

enum massif_line_kind {
    LINE_OTHER,
    LINE_RULE,
    LINE_COMMAND,
    LINE_MASSIF_ARGUMENTS,
    LINE_PRINT_ARGUMENTS,
    LINE_SNAPSHOT_COUNT,
    LINE_DETAILED_LIST,
    LINE_HEADING,
    LINE_ROW,
    LINE_NODE,
    LINE_SPACER,
};

/* Only the members that belong to the line's kind are set. */
struct massif_line {
    struct span rest;   /* after the label; a heading's unit; a node from its bytes on */
    struct span prefix; /* of a node, before its arrow */
    bool is_root;
    struct snapshot row; /* with the total as printed */
};

/* For paste/paste.h; `context` is a struct massif_line. */
int classify_line(struct span body, void *context);

/* "(1,024B) ", which a wrap may have moved to the line after its percentage. */
bool lex_node_bytes(struct span *cursor, int64_t *bytes);

#endif
