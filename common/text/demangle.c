#include "text/demangle.h"

#include "base/memory.h"
#include "text/lex.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>
#include <pthread.h>
#include <setjmp.h>

enum {
    /* A symbol may refer to its own parts, and so double its meaning every few bytes. */
    LONGEST_NAME = 4 << 20,
    /* libiberty works on the stack, and so refuses a longer C++ symbol unless told not to. */
    LONGEST_USUAL_SYMBOL = DEMANGLE_RECURSION_LIMIT / 2,
    LONGEST_SYMBOL = 64 << 10,
};

struct demangling {
    const char *symbol;
    int options; /* DMGL_ */
    struct buffer *out;
    size_t start;
    jmp_buf too_long;
    bool is_done;
};

static void collect(const char *text, size_t size, void *context)
{
    struct demangling *job = context;

    if (job->out->size - job->start > LONGEST_NAME)
        longjmp(job->too_long, 1);
    put_bytes(job->out, text, size);
}

/* The forms that take a callback allocate nothing, so they can be left midway. */
static void *demangle(void *context)
{
    struct demangling *job = context;

    if (setjmp(job->too_long))
        return NULL;
    /* Rust's older symbols are valid C++ ones too, so Rust is asked first. */
    if (job->options & DMGL_RUST)
        job->is_done = rust_demangle_callback(job->symbol, job->options & ~DMGL_NO_RECURSE_LIMIT,
                                              collect, job);
    if (job->options & DMGL_GNU_V3 && !job->is_done) {
        job->out->size = job->start;
        job->is_done = cplus_demangle_v3_callback(job->symbol, job->options, collect, job);
    }
    return NULL;
}

/* It nests at most once a byte, and keeps a table of templates (I) by references (R and O). */
static size_t stack_needed(struct span symbol)
{
    size_t templates = 0, references = 0;

    for (size_t i = 0; i < symbol.size; i++) {
        templates += symbol.data[i] == 'I';
        references += symbol.data[i] == 'R' || symbol.data[i] == 'O';
    }
    return (4 << 20) + 1024 * symbol.size + 64 * templates * references;
}

static void demangle_on_large_stack(struct demangling *job)
{
    pthread_attr_t attributes;
    pthread_t thread;

    job->options |= DMGL_NO_RECURSE_LIMIT;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, stack_needed(span_of(job->symbol))) == 0 &&
        pthread_create(&thread, &attributes, demangle, job) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void demangle_other_language(struct demangling *job)
{
    char *name = cplus_demangle(job->symbol, job->options);

    job->is_done = name != NULL;
    put_string(job->out, name ? name : "");
    free(name);
}

static void put_name(struct buffer *out, struct span symbol, int languages, size_t longest)
{
    const char *version = span_find_byte(symbol, '@');
    struct span name = version ? span_between(symbol.data, version) : symbol;
    const struct span suffix = span_drop(symbol, name.size);

    if (span_starts(name, "__Z"))
        lex_char(&name, '_'); /* Darwin's */
    if (!languages || (lex_peek(name) != '_' && languages != DMGL_GNAT) ||
        span_find_byte(name, '\0')) {
        put_span(out, symbol);
        return;
    }

    char *string = span_duplicate(name);
    struct demangling job = {string, DMGL_PARAMS | DMGL_ANSI | languages, out, .start = out->size};

    if (!(languages & (DMGL_GNU_V3 | DMGL_RUST)))
        demangle_other_language(&job);
    else if (name.size > LONGEST_USUAL_SYMBOL && name.size <= longest)
        demangle_on_large_stack(&job);
    else
        demangle(&job);
    if (!job.is_done)
        out->size = job.start;
    put_span(out, job.is_done ? suffix : symbol);
    free(string);
}

void put_demangled(struct buffer *out, struct span symbol)
{
    put_name(out, symbol, DMGL_GNU_V3 | DMGL_RUST, LONGEST_SYMBOL);
}

void put_demangled_as(struct buffer *out, struct span symbol, enum mangling_style style)
{
    static const int languages[] = {
        DMGL_GNU_V3 | DMGL_RUST, DMGL_GNU_V3, DMGL_RUST, DMGL_JAVA, DMGL_DLANG, DMGL_GNAT, 0};

    put_name(out, symbol, languages[style], LONGEST_USUAL_SYMBOL);
}
