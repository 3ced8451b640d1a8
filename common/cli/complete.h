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

struct completion {
    const struct tool *tool;
    struct span lead;  /* what stays of the word: "--sort=Ir," */
    struct span typed; /* the rest of it, which an offer must start with */
    const char **operands;
    size_t operand_count;
    const char *view; /* the value of -v, or NULL */
    bool is_reader;   /* else a consumer, whose operands a sibling reads */
    struct names offered;
};

/* Offers `value` once, if it fits what was typed. */
void offer(struct completion *completion, struct span value, struct span description);

/* Offers what the head of the profiles on the command line holds. Never reads standard input. */
void offer_from_profile(struct completion *completion, enum offer kind);

#endif
