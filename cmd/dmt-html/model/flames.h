/* The flame graphs of a chapter's scopes, as JSON. */
#ifndef DMT_HTML_MODEL_FLAMES_H
#define DMT_HTML_MODEL_FLAMES_H

#include "dmt-html/model/chapter.h"

/* What all the flame graphs of a page may take. */
enum { BYTES_OF_FLAMES = 2000000 };

void draw_flames(struct chapter *chapter, const struct stack_settings *settings, size_t most_bytes);

/* Draws the chapter's first scope against another. With `normalizes`, that is scaled to it. */
void draw_differential_flame(struct chapter *chapter, struct page_scope *old,
                             const struct stack_settings *settings, bool normalizes);

#endif
