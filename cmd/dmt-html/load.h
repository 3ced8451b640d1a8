/* Fills the store: with the tables of the operands, or with what changed between two of them. */
#ifndef DMT_HTML_LOAD_H
#define DMT_HTML_LOAD_H

#include "dmt-html/store.h"

void load_operands(struct store *store, const struct command *command);
void load_diff(struct store *store, const struct command *command, const char *old);

#endif
