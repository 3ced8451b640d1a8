/* C++ and Rust symbols as people write them. A tool that calls this links with -liberty. */
#ifndef TEXT_DEMANGLE_H
#define TEXT_DEMANGLE_H

#include "base/buffer.h"

/*
 * Appends the name with its parameters, or `symbol` as it is if that is not mangled. A suffix that
 * starts with @, such as a symbol version, stays.
 */
void put_demangled(struct buffer *out, struct span symbol);

#endif
