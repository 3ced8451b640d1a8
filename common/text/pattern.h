/* The patterns that users give: PCRE2, compiled once, usable from any thread. */
#ifndef TEXT_PATTERN_H
#define TEXT_PATTERN_H

#include "base/buffer.h"

struct pattern;

/*
 * A pattern that matches where `text` or `alternatives` (which may be NULL, and is taken over)
 * does. A bad one is a usage error that names `option`. Patterns last as long as the program.
 */
struct pattern *pattern_compile(const char *text, const char *option, struct pattern *alternatives);

/* Whether it matches anywhere in `text`. Backtracking beyond PCRE2's limit is fatal. */
bool pattern_matches(const struct pattern *pattern, struct span text);

#endif
