/*
 * The lexer's mirror, for lines whose front is free text: each function takes one thing off the
 * end. Those that return bool leave the text alone when they return false.
 */
#ifndef TEXT_SUFFIX_H
#define TEXT_SUFFIX_H

#include "base/span.h"

/* Skips blanks, then takes all back to the blank before. Empty if there is no more. */
struct span cut_word(struct span *text);

bool cut_literal(struct span *text, const char *suffix);

/* `mark` and decimal digits, as in "file.c:12". */
bool cut_count(struct span *text, char mark, int64_t *count);

/* "+0x1f" */
bool cut_offset(struct span *text, uint64_t *offset);

/* "(INSIDE)" and the blanks before it, which only the text's start may lack. Parentheses nest. */
bool cut_parenthesised(struct span *text, struct span *inside);

#endif
