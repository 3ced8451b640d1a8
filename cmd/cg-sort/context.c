#include "cg-sort/context.h"

#include "text/lex.h"

static bool is_depth(struct span frame)
{
    return lex_run(&frame, DIGITS).size && frame.size == 0;
}

/* Whether a quote after this text starts a Rust lifetime: Iter<'a>, &'static str. */
static bool expects_lifetime(struct span before)
{
    const size_t size = before.size;

    while (before.size && span_find_byte(SPAN("<& "), before.data[before.size - 1]))
        before.size--;
    return before.size < size && !span_ends(before, "operator");
}

/* Takes one function or depth, and the quote after it. */
static struct span lex_frame(struct span *name, enum context_syntax syntax)
{
    struct span rest = syntax == CONTEXTS_NONE ? SPAN("") : *name;

    for (const char *quote; (quote = span_find_byte(rest, '\''));) {
        const struct span frame = span_between(name->data, quote);

        rest = span_drop(*name, frame.size + 1);
        if (frame.size && rest.size &&
            (syntax == CONTEXTS_ALL ? !expects_lifetime(frame) : is_depth(rest))) {
            *name = rest;
            return frame;
        }
    }
    return lex_take(name, name->size);
}

static uint32_t name_with_context(struct cg_profile *profile, struct span name,
                                  enum context_syntax syntax)
{
    profile->scratch.size = 0;
    for (bool is_first = true; name.size; is_first = false) {
        const struct span frame = lex_frame(&name, syntax);

        put_string(&profile->scratch, is_first ? "" : "'");
        put_span(&profile->scratch,
                 !is_first && is_depth(frame) ? frame : rename_function(&profile->renamer, frame));
    }
    return names_add(&profile->names, buffer_span(&profile->scratch));
}

/* Callgrind lists callers from the innermost out, and a stack runs the other way. */
static uint32_t stack_of(struct cg_profile *profile, struct span name, enum context_syntax syntax)
{
    struct span *frames = NULL;
    size_t count = 0, capacity = 0;

    do {
        const struct span frame = lex_frame(&name, syntax);

        RESERVE(frames, capacity, count + 1);
        if (count == 0 || !is_depth(frame))
            frames[count++] = frame.size ? frame : SPAN(UNKNOWN_NAME);
    } while (name.size && count <= LIMIT_FRAMES);
    if (count > LIMIT_FRAMES) {
        input_error(profile->in, BEYOND_FRAME_LIMIT);
        count = 1;
    }
    profile->has_stacks |= count > 1;
    for (profile->scratch.size = 0; count-- > 0;) {
        put_span(&profile->scratch, rename_function(&profile->renamer, frames[count]));
        if (count)
            put_char(&profile->scratch, FRAME_SEPARATOR);
    }
    free(frames);
    return names_add(&profile->names, buffer_span(&profile->scratch));
}

/* `callers` is what follows the function in its name. */
static bool is_nested(struct span function, struct span callers, enum context_syntax syntax)
{
    for (bool is_first = true; callers.size; is_first = false) {
        const struct span frame = lex_frame(&callers, syntax);

        if (span_equal(frame, function) || (is_first && is_depth(frame)))
            return true;
    }
    return false;
}

struct context context_parse(struct cg_profile *profile, struct span name,
                             enum context_syntax syntax)
{
    struct span callers = name;
    const struct span function = lex_frame(&callers, syntax);
    const bool keeps_contexts = profile->request->keeps_contexts;
    struct context context = {NO_NAME, NO_NAME};

    if (profile->facets & FACET_STACK)
        context.stack = stack_of(profile, name, syntax);
    if (keeps_contexts)
        context.name = name_with_context(profile, name, syntax);
    else
        context.name = names_add(&profile->names, rename_function(&profile->renamer, function));
    if (renamer_is_active(&profile->renamer))
        pairs_add(&profile->spellings, context.name,
                  names_add(&profile->names, keeps_contexts ? name : function));
    if (is_nested(function, callers, syntax)) {
        context.name |= NESTED;
        profile->has_levels = true;
    }
    return context;
}
