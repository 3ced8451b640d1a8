/* A row that may go on in the next line, because mail or a terminal wrapped it. */
#ifndef GPROF_FLAT_PRINTED_WRAP_H
#define GPROF_FLAT_PRINTED_WRAP_H

#include "gprof-flat/printed/grammar.h"

/* Starts zeroed. */
struct open_row {
    enum gprof_line_kind kind; /* LINE_OTHER if no row is open */
    uint64_t line;
    struct buffer text;
    size_t name_start;
    size_t sure_size; /* what follows this much of the text may be prose */
    bool has_joined_name;
    bool follows_gap;  /* a blank line has come, so only a line with the index can still join it */
    bool may_be_prose; /* it starts with a bare number, and is a row only if an index follows */
};

/* `name` is the end of `body`, or what is left of that without its cycle. */
void open_row_start(struct open_row *row, enum gprof_line_kind kind, uint64_t line,
                    struct span body, struct span name);

/* Adds the next line. Returns whether the row is now complete, which it is with an index. */
bool open_row_join(struct open_row *row, struct span next);

/* Whether the name lacks a closing bracket, and so cannot be whole. */
bool has_open_bracket(struct span name);

/* Takes off a remark after the index, or the stump that cropping left of an index or a cycle. */
struct row_label mend_label(struct row_label label);

#endif
