#include "text/demangle.h"

#include "base/memory.h"
#include "text/lex.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>
#include <setjmp.h>

/* A symbol may refer to its own parts, and so double its meaning every few bytes. */
enum { LONGEST_NAME = 4 << 20 };

struct collector {
    struct buffer *out;
    size_t start;
    jmp_buf too_long;
};

static void collect(const char *text, size_t size, void *context)
{
    struct collector *collector = context;

    if (collector->out->size - collector->start > LONGEST_NAME)
        longjmp(collector->too_long, 1);
    put_bytes(collector->out, text, size);
}

/* The forms that take a callback allocate nothing: they can be left midway, and cannot run out. */
static bool run_demanglers(struct collector *collector, const char *symbol)
{
    if (setjmp(collector->too_long))
        return false;
    /* Rust's older symbols are valid C++ ones too, so Rust is asked first. */
    if (rust_demangle_callback(symbol, DMGL_PARAMS | DMGL_ANSI, collect, collector))
        return true;
    collector->out->size = collector->start;
    return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI, collect, collector);
}

static bool try_demangling(struct buffer *out, const char *symbol)
{
    struct collector collector = {.out = out, .start = out->size};

    if (run_demanglers(&collector, symbol))
        return true;
    out->size = collector.start;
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
