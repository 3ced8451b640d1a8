/* The answer to a shell's completion request. Private to cli/. */
#ifndef CLI_COMPLETE_H
#define CLI_COMPLETE_H

#include "cli/command.h"

void complete(const struct tool *tool, const char *const *words, size_t count);

#endif
