/* Mangled symbols as people write them. */
#ifndef TEXT_DEMANGLE_H
#define TEXT_DEMANGLE_H

#include "base/buffer.h"

/*
 * Appends the C++ or Rust name with its parameters, or `symbol` as it is if that is not mangled. A
 * suffix that starts with @, such as a symbol version, stays.
 */
void put_demangled(struct buffer *out, struct span symbol);

#define MANGLING_STYLES "auto gnu-v3 rust java dlang gnat none"
enum mangling_style {
    STYLE_AUTO,
    STYLE_GNU_V3,
    STYLE_RUST,
    STYLE_JAVA,
    STYLE_DLANG,
    STYLE_GNAT,
    STYLE_NONE,
};

/* As binutils does under --demangle=STYLE, which leaves a C++ symbol of over 1,024 bytes alone. */
void put_demangled_as(struct buffer *out, struct span symbol, enum mangling_style style);

#endif
