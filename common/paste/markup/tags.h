/* The tags of HTML, of BBCode and of Jira. */
#ifndef PASTE_MARKUP_TAGS_H
#define PASTE_MARKUP_TAGS_H

#include "base/buffer.h"

/* Appends the text without them. A block's tag becomes a line break, and one for code a fence. */
void strip_tags(struct span text, struct buffer *out);

#endif
