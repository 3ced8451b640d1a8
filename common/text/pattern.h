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

/* One that a profile holds: NULL if it is bad. The caller frees it, or NULL. */
struct pattern *pattern_from_input(const char *text);
void pattern_free(struct pattern *pattern);

/* Whether it matches anywhere in `text`. Backtracking beyond PCRE2's limit is fatal. */
bool pattern_matches(const struct pattern *pattern, struct span text);

/* Whether it has been tried, and has matched nothing. Takes NULL too. */
bool pattern_has_missed(const struct pattern *pattern);

struct substitution;

/*
 * From "s/OLD/NEW/" with the flags g and i. NEW may hold \1, \g<1> and \g<name>, and either part \/
 * for a slash. A bad one is a usage error that names `option`.
 */
struct substitution *substitution_compile(const char *text, const char *option);

/* Appends `text` with the first match, or under g every match, replaced. */
void put_substituted(struct buffer *out, const struct substitution *substitution, struct span text);

/* Takes NULL too. */
void substitution_free(struct substitution *substitution);

#endif
