/* What text looks like, whichever report it stands in or beside. */
#ifndef PASTE_LOOKS_H
#define PASTE_LOOKS_H

#include "text/lex.h"

#define LETTERS LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define FENCE "```"

/* "12", "(1.5%)", "->3,000", "nan": the words of a row before its name. */
bool is_number_word(struct span word);

/* Letters, perhaps with a sentence's punctuation. */
bool is_plain_word(struct span word);

/* Whether a word of the text is nothing but small letters. */
bool has_small_word(struct span text);

/* Whether the text starts with figures, as a row does. */
bool looks_like_row(struct span text);

/* The same, also where a stray word or two stand before or among its first figures. */
bool looks_like_damaged_row(struct span text);

/* Whether it has the figures or the rules of several lines. */
bool looks_reflowed(struct span text);

/* Whether it reads as a sentence, and not as a name or the rest of one. */
bool is_prose(struct span text);

/* "...", "[snip]" */
bool is_elision(struct span body);

#endif
