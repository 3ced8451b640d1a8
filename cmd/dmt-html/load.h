/* Fills the store: with tables as they are, with a reader's, or with prof-diff's. */
#ifndef DMT_HTML_LOAD_H
#define DMT_HTML_LOAD_H

#include "dmt-html/store.h"

#include "cli/command.h"

void load_operands(struct store *store, const struct command *command);

struct diff_request {
    const char *old;
    const char *cost; /* or NULL */
    const char *kept; /* the options that prof-diff is not handed, separated by spaces */
};

void load_diff(struct store *store, const struct command *command, struct diff_request request);

#endif
