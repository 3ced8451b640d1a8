/* A report's lines, joined again where a mail or a terminal wrapped them. */
#ifndef CG_SORT_PRINTED_WRAP_H
#define CG_SORT_PRINTED_WRAP_H

#include "cg-sort/printed/grammar.h"

/* Starts zeroed, but for the first member. The owner frees `text`. */
struct whole_line {
    struct grammar *grammar;
    struct buffer text;
    uint64_t number;     /* of its first piece */
    size_t last_size;    /* of its last piece */
    size_t longest_size; /* of any line so far */
    size_t least_indent;
    bool is_one_word; /* its last piece */
    bool follows_rule, has_seen_wrapping, wraps_at_words;
    bool is_doubtful; /* a name was joined, and might have been whole */
};

/* Appends the piece if it continues the line. */
bool whole_line_extend(struct whole_line *line, const struct paste_line *piece);

/* The line that came before must have been dealt with; `kind` is what it was. */
void whole_line_restart(struct whole_line *line, const struct paste_line *piece, uint64_t number,
                        int kind);

#endif
