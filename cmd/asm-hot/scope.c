#include "asm-hot/scope.h"

#include "text/escape.h"
#include "text/lex.h"

#include <inttypes.h>

/* The frames on and below one instruction, innermost first. */
struct scope {
    struct scope_frame *frames;
    size_t count, capacity;
    size_t end; /* the line after them */
};

static bool cut_line_number(struct span *text, int64_t *number)
{
    const char *start = span_find_last(*text, "(line");
    struct span rest = start ? span_between(start, span_end(*text)) : SPAN("");

    if (!lex_literal(&rest, "(line") || !lex_blanks(&rest) || !lex_integer(&rest, number) ||
        !lex_char(&rest, ')'))
        return false;
    *text = span_trim_end(span_between(text->data, start));
    return true;
}

/* With the bytecode index goes any remark that someone wrote after it. */
static struct span without_index(struct span text)
{
    const char *at = span_find_last_byte(text, '@');
    struct span rest = at ? span_between(at + 1, span_end(text)) : SPAN("");
    int64_t index;

    return lex_integer(&rest, &index) ? span_between(text.data, at) : text;
}

bool frame_find(struct span comment, struct scope_frame *frame)
{
    do {
        lex_until(&comment, ';');
        lex_blanks(&comment);
    } while (comment.size && !span_starts(comment, "- ") && !span_starts(comment, "-\t"));
    if (!lex_char(&comment, '-'))
        return false;
    lex_keywords(&comment, "(reexecute)");
    comment = span_trim(comment);

    const bool has_line = cut_line_number(&comment, &frame->line);

    if (!has_line || frame->line < 0)
        frame->line = UNKNOWN;
    frame->name = without_index(comment);
    /* Anything else after a dash is somebody's remark. */
    return frame->name.size && (has_line || frame->name.size < comment.size);
}

static void gather(const struct asm_profile *profile, const struct region *region, size_t first,
                   struct scope *scope)
{
    bool is_closed = false;

    scope->count = 0;
    for (scope->end = first; scope->end < region->end; scope->end++) {
        const struct line *line = &profile->lines[scope->end];
        const struct span comment = asm_text(profile, line->comment);
        struct scope_frame frame;

        if (line->type == LINE_GAP || (line->type == LINE_INSTRUCTION && scope->end > first))
            break;
        is_closed |= scope->count && span_starts(comment, ";*");
        if (line->type != LINE_REMARK && !is_closed && frame_find(comment, &frame)) {
            RESERVE(scope->frames, scope->capacity, scope->count + 1);
            scope->frames[scope->count++] = frame;
        }
    }
}

/* Titles spell the slash of a lambda's class as a dot, and may add a suffix in brackets. */
static bool names_function(struct span frame, struct span function)
{
    if (function.size < frame.size ||
        (function.size > frame.size && function.data[frame.size] != '['))
        return false;
    for (size_t i = 0; i < frame.size; i++)
        if (frame.data[i] != function.data[i] && frame.data[i] != '/')
            return false;
    return true;
}

/* A listing may end halfway through a stack, which then lacks its outer frames. */
static bool may_be_cut(const struct asm_profile *profile, const struct region *region,
                       const struct scope *scope)
{
    return scope->end == region->end || profile->lines[scope->end].type == LINE_GAP;
}

static uint32_t add_stack(struct asm_profile *profile, const struct region *region,
                          const struct scope *scope)
{
    const struct span function = asm_text(profile, region->label.function);
    struct buffer *stack = &profile->scratch;
    size_t left = scope->count;

    stack->size = 0;
    if (names_function(scope->frames[left - 1].name, function)) {
        put_span(stack, function);
    } else {
        if (may_be_cut(profile, region, scope)) {
            put_span(stack, function);
            put_format(stack, "%c" OTHER_NAME "%c", FRAME_SEPARATOR, FRAME_SEPARATOR);
        }
        put_single_spaced(stack, scope->frames[left - 1].name);
    }
    while (--left) {
        put_char(stack, FRAME_SEPARATOR);
        put_single_spaced(stack, scope->frames[left - 1].name);
    }
    return names_add(&profile->texts, buffer_span(stack));
}

/* The outermost frame of a whole stack, else the first address. */
static uint32_t infer_function(struct asm_profile *profile, const struct region *region,
                               struct scope *scope)
{
    const struct line *first = NULL;

    for (size_t i = region->first; i < region->end; i++) {
        if (profile->lines[i].type != LINE_INSTRUCTION)
            continue;
        first = first ? first : &profile->lines[i];
        gather(profile, region, i, scope);
        if (scope->count && !may_be_cut(profile, region, scope))
            return asm_add_text(profile, scope->frames[scope->count - 1].name);
    }
    if (!first || first->place_type != PLACE_ADDRESS)
        return asm_add_text(profile, SPAN(UNKNOWN_NAME));
    return asm_add_format(profile, "0x%" PRIx64, first->place);
}

static struct line describe(struct asm_profile *profile, const struct region *region,
                            const struct scope *scope)
{
    const uint32_t function = region->label.function;
    const struct scope_frame *innermost = &scope->frames[0];

    return (struct line){
        .stack = add_stack(profile, region, scope),
        .inlined = names_function(innermost->name, asm_text(profile, function))
                       ? function
                       : asm_add_text(profile, innermost->name),
        .source_line = innermost->line,
    };
}

/* HotSpot marks the end of a run of instructions, so scopes are handed upwards. */
bool scopes_resolve(struct asm_profile *profile, struct region *region)
{
    struct scope scope = {0};
    bool fits = true;

    if (!region->label.function)
        region->label.function = region->label.title = infer_function(profile, region, &scope);

    const struct line bare = {
        .inlined = region->label.function, .stack = region->label.function, .source_line = UNKNOWN};
    struct line below = bare;

    for (size_t i = region->end; i-- > region->first;) {
        struct line *line = &profile->lines[i];

        if (line->type == LINE_GAP)
            below = bare;
        if (line->type != LINE_INSTRUCTION)
            continue;
        gather(profile, region, i, &scope);
        fits &= scope.count <= LIMIT_FRAMES;
        if (scope.count)
            below = scope.count <= LIMIT_FRAMES ? describe(profile, region, &scope) : bare;
        line->inlined = below.inlined;
        line->stack = below.stack;
        line->source_line = below.source_line;
    }
    free(scope.frames);
    return fits;
}
