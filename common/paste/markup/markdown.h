/* Markdown's fences, tables, emphasis and escapes, and Jira's, which are much like them. */
#ifndef PASTE_MARKUP_MARKDOWN_H
#define PASTE_MARKUP_MARKDOWN_H

#include "base/buffer.h"

/* Appends the line without them. The flag is kept from line to line, and starts false. */
void strip_markdown(struct span line, bool *is_in_table, struct buffer *out);

#endif
