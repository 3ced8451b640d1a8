#include "table/frames.h"

#include "collections/names.h"
#include "text/lex.h"
#include "text/pattern.h"

#include <inttypes.h>

void put_located_frame(struct buffer *out, const struct frame *frame)
{
    put_span(out, frame->function);
    if (frame->file.size)
        put_format(out, "%c%.*s%c%" PRId64, LOCATION_SEPARATOR, (int)frame->file.size,
                   frame->file.data, LOCATION_SEPARATOR, frame->line);
}

struct frame frame_of_text(struct span text, bool is_located)
{
    struct frame frame = {is_located ? lex_until(&text, LOCATION_SEPARATOR)
                                     : lex_take(&text, text.size),
                          .line = UNKNOWN};

    frame.file = lex_until(&text, LOCATION_SEPARATOR);
    lex_count(&text, &frame.line);
    return frame;
}

void put_qualified_frame(struct buffer *out, struct function_name function)
{
    const struct span qualifiers[] = {function.file, function.object, function.signature};
    size_t count = COUNT_OF(qualifiers);

    while (count && !qualifiers[count - 1].size)
        count--;
    put_span(out, function.name);
    for (size_t i = 0; i < count; i++) {
        put_char(out, LOCATION_SEPARATOR);
        put_span(out, qualifiers[i]);
    }
}

struct function_name function_name_of(struct span frame)
{
    struct function_name function = {.name = lex_until(&frame, LOCATION_SEPARATOR)};

    function.file = lex_until(&frame, LOCATION_SEPARATOR);
    function.object = lex_until(&frame, LOCATION_SEPARATOR);
    function.signature = frame;
    return function;
}

enum frame_fate name_fate(const struct stack_settings *settings, struct span name)
{
    const bool is_real = !is_invented(name);

    if (is_real && pattern_matches(settings->hide, name))
        return FRAME_DROPPED;
    return !settings->focus || (is_real && pattern_matches(settings->focus, name)) ? FRAME_KEPT
                                                                                   : FRAME_INNER;
}

static bool is_own(const struct pattern *own, struct span location)
{
    return location.size && pattern_matches(own, location);
}

enum frame_fate frame_fate(const struct stack_settings *settings, const struct frame *frame)
{
    if (settings->own && !is_invented(frame->function) && !is_own(settings->own, frame->file) &&
        !is_own(settings->own, frame->object))
        return FRAME_DROPPED;
    return name_fate(settings, frame->function);
}

bool select_frames(struct cell *stack, const struct stack_settings *settings,
                   struct buffer *scratch)
{
    if (stack->kind != CELL_STACK || (!settings->hide && !settings->focus))
        return !settings->focus;
    scratch->size = 0;
    for (struct span frames = stack->text; frames.size;) {
        const struct span frame = lex_until(&frames, FRAME_SEPARATOR);

        if (!frame_is_kept(name_fate(settings, frame), scratch->size != 0))
            continue;
        if (scratch->size)
            put_char(scratch, FRAME_SEPARATOR);
        put_span(scratch, frame);
    }
    stack->text = scratch->size ? buffer_span(scratch) : SPAN(OTHER_NAME);
    return scratch->size || !settings->focus;
}
