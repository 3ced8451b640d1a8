/* Which margin a paste has, going by a line and those ahead of it. */
#ifndef PASTE_LEARN_H
#define PASTE_LEARN_H

#include "paste/margin.h"

/* The surest kind that the line has under any margin, or 0. */
int kind_under_any_margin(struct span line, const struct parser *parser);

/*
 * Replaces the margin if more lines are the report's under another. It takes two lines to show one,
 * unless the line lacks the current margin, or `is_first` of a report and follows no prose.
 */
void learn_margin(struct margin *current, struct span line, struct span ahead, bool is_first,
                  const struct parser *parser);

/* Whether the line is nothing but a whole number. */
bool is_bare_number(struct span line, int64_t *number);

/* Whether the lines alternate with numbers that count on, as some viewers copy them. */
bool numbers_alternate(const struct margin *margin, int64_t first, struct span ahead);

#endif
