/* The damage to a pasted line that can be undone without knowing the report's grammar. */
#ifndef PASTE_CLEAN_H
#define PASTE_CLEAN_H

#include "base/buffer.h"

/*
 * Removes colour codes, zero-width characters and form feeds, turns no-break spaces into spaces,
 * and with `entities` decodes HTML's. Returns `text` itself if it needs nothing, else the contents
 * of `scratch`, which it replaces.
 */
struct span clean_text(struct span text, bool entities, struct buffer *scratch);

#endif
