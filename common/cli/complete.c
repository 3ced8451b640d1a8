#include "cli/complete.h"

void complete(const struct tool *tool, const char *const *words, size_t count)
{
    (void)tool;
    (void)words;
    (void)count;
}
