/* Function names cut down to what tells them apart in the source. */
#ifndef TEXT_SHORTEN_H
#define TEXT_SHORTEN_H

#include "base/buffer.h"

/*
 * Appends the demangled name without return type, template arguments, parameters, ABI tags, hashes,
 * lambda numbers and clone suffixes. What does not parse is kept as it is.
 */
void put_short_name(struct buffer *out, struct span name);

/* Where room is short: "Map::get" for "java.util.Map::get". */
struct span without_package(struct span name);

#endif
