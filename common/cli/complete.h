/*
 * The answer to a shell's completion request: TOOL --complete INDEX WORD...
 *
 * The words are the command line after the tool's name, unquoted; the one at INDEX (from 0) is
 * being completed and ends at the cursor. Each line of the answer is a whole replacement for that
 * word, a tab and a description. A line ":files N" or ":folders N" asks the shell to complete a
 * path that starts N bytes into the word. Private to cli/.
 */
#ifndef CLI_COMPLETE_H
#define CLI_COMPLETE_H

#include "cli/command.h"
#include "collections/names.h"

void complete(const struct tool *tool, const char *const *words, size_t count);

enum { LONGEST_OFFER = 1000 };

struct completion {
    const struct tool *tool;
    struct span lead;  /* what stays of the word: "--sort=Ir," */
    struct span typed; /* the rest of it, which an offer must start with */
    const char **operands;
    size_t operand_count;
    struct argument *options; /* the others on the command line; without their words */
    size_t option_count;
    bool has_own_views; /* else -v is about the views of the profile's reader */
    struct names offered;
};

/* Offers `value` once, if it fits what was typed. */
void offer(struct completion *completion, struct span value, struct span description);

/* The last value on the command line for the option with this long name, or NULL. */
const char *completion_value(const struct completion *completion, const char *name);

struct candidate {
    struct span name, description;
    bool is_function;
};

/* Where in a name what was typed may stand. */
enum fit { FIT_START, FIT_WORD, FIT_ANYWHERE };

/* Offers a short pattern that matches the name. */
void offer_pattern(struct completion *completion, struct candidate candidate, enum fit fit);

/* Offers what the head of the profiles on the command line holds. Never reads standard input. */
void offer_from_profile(struct completion *completion, enum offer kind);

#endif
