#include "massif-cat/frame.h"

#include "collections/names.h"
#include "text/lex.h"
#include "text/number.h"

bool is_placeholder(struct span text)
{
    return lex_literal(&text, "in ") && is_digit(lex_peek(text));
}

static struct span unless_unknown(struct span text)
{
    return span_is(text, UNKNOWN_NAME) ? SPAN("") : text;
}

/* The parenthesis that the text's last one closes, if a blank or nothing comes before it. */
static const char *find_last_group(struct span text)
{
    const char *open = span_find_last_byte(text, '(');

    if (!open || !span_ends(text, ")"))
        return NULL;
    /* A path may hold parentheses of its own: "(in /opt/app (x86)/lib.so)". */
    for (struct span before = span_between(text.data, open),
                     inside = span_between(open, span_end(text) - 1);
         span_find_byte(inside, ')');) {
        const char *outer = span_find_last_byte(before, '(');

        if (!outer)
            return NULL;
        inside = span_between(outer, open);
        before = span_between(text.data, open = outer);
    }
    return open == text.data || open[-1] == ' ' ? open : NULL;
}

static bool parse_location(struct heap_frame *frame, struct span inside)
{
    size_t digits = 0;

    while (digits < inside.size && is_digit(inside.data[inside.size - 1 - digits]))
        digits++;

    const struct span file = span_take(inside, inside.size - digits);
    struct span line = span_drop(inside, file.size);

    const bool is_object = lex_literal(&inside, "in ") || lex_literal(&inside, "within ");

    if (!is_object && span_ends(file, ":") && !span_starts(file, "lambda at ") &&
        lex_count(&line, &frame->line)) {
        frame->file = unless_unknown(span_take(file, file.size - 1));
        return true;
    }
    /* heaptrack names an object without the "in". */
    if (!is_object && lex_peek(inside) != '/' && !span_is(inside, UNKNOWN_NAME) &&
        !span_find(inside, ".so"))
        return false;
    frame->object = unless_unknown(inside);
    return true;
}

void frame_parse(struct heap_frame *frame, struct span text)
{
    *frame =
        (struct heap_frame){.line = UNKNOWN, .is_placeholder = !text.size || is_placeholder(text)};
    if (frame->is_placeholder)
        return;
    frame->has_address = lex_address(&text, &frame->address);
    if (frame->has_address || lex_literal(&text, "0x."))
        lex_until(&text, ' ');
    text = span_trim(text);

    const char *open = find_last_group(text);

    frame->has_location = open && parse_location(frame, span_between(open + 1, span_end(text) - 1));
    frame->function =
        unless_unknown(frame->has_location ? span_trim_end(span_between(text.data, open)) : text);
}

static struct span frame_name(const struct heap_frame *frame, struct buffer *scratch)
{
    if (frame->is_placeholder)
        return SPAN(OTHER_NAME);
    if (frame->function.size || !frame->has_address)
        return frame->function.size ? frame->function : SPAN(UNKNOWN_NAME);
    scratch->size = 0;
    put_address(scratch, frame->address);
    return buffer_span(scratch);
}

struct frame frame_located(const struct heap_frame *frame, struct buffer *scratch)
{
    return (struct frame){frame_name(frame, scratch), frame->file, frame->object, frame->line};
}
