#include "text/demangle.h"

#include "base/memory.h"
#include "text/lex.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>

static void collect(const char *text, size_t size, void *out)
{
    put_bytes(out, text, size);
}

/* The forms that take a callback allocate nothing, so running out of memory stays our affair. */
static bool try_demangling(struct buffer *out, const char *symbol)
{
    const size_t start = out->size;

    /* Rust's older symbols are valid C++ ones too, so Rust is asked first. */
    if (rust_demangle_callback(symbol, DMGL_PARAMS | DMGL_ANSI, collect, out))
        return true;
    out->size = start;
    if (cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI, collect, out))
        return true;
    out->size = start;
    return false;
}

void put_demangled(struct buffer *out, struct span symbol)
{
    const char *version = span_find_byte(symbol, '@');
    struct span name = version ? span_between(symbol.data, version) : symbol;
    const struct span suffix = span_drop(symbol, name.size);

    if (span_starts(name, "__Z"))
        lex_char(&name, '_'); /* Darwin's */
    if (lex_peek(name) != '_' || span_find_byte(name, '\0')) {
        put_span(out, symbol);
        return;
    }

    char *string = span_duplicate(name);

    put_span(out, try_demangling(out, string) ? suffix : symbol);
    free(string);
}
