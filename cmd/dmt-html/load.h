/* Fills the store: with tables as they are, with a reader's, or with prof-diff's. */
#ifndef DMT_HTML_LOAD_H
#define DMT_HTML_LOAD_H

#include "store.h"

#include "cli/command.h"

void load_operands(struct store *store, const struct command *command);

/* Runs prof-diff, and hands it every option but those in `kept`, which spaces part. */
void load_diff(struct store *store, const struct command *command, const char *old,
               const char *kept);

#endif
