/* Folded stacks: "main;parse;lex 30", or with an old count before the new one. */
#include "stack-cat/detect.h"
#include "stack-cat/formats/formats.h"

#include "text/lex.h"
#include "text/suffix.h"

enum { HEAD_SIZE = 1 << 20 };

/* Lines are mostly sorted, and share all but their last frames with the one before. */
struct last_stack {
    struct buffer text;
    size_t *ends; /* in the text, of each frame and its semicolon, but for the last frame */
    size_t count, capacity;
};

struct folded_reader {
    struct recording *recording;
    bool may_pass_on;
    struct last_stack added;
    struct buffer passed, cell; /* the last stack that was passed on, as text and as a cell */
};

/* py-spy's "NAME (FILE:LINE)" keeps its whole name. \x3b is prof-export's semicolon. */
static struct frame parse_frame(struct span text, struct buffer *scratch)
{
    struct frame frame = {.line = UNKNOWN};
    struct span name = text, place;

    if (cut_parenthesised(&name, &place) && name.size && cut_count(&place, ':', &frame.line))
        frame.file = place;
    for (const char *escape; (escape = span_find(text, "\\x3b"));) {
        put_span(scratch, span_between(text.data, escape));
        put_char(scratch, ';');
        text = span_between(escape + strlen("\\x3b"), span_end(text));
    }
    if (scratch->size)
        put_span(scratch, text);
    frame.function = scratch->size ? buffer_span(scratch) : text;
    return frame;
}

/* A semicolon before a space is part of a name, as in Rust's [T; N]. */
static struct span lex_frame(struct span *stack)
{
    struct span frame = lex_until(stack, ';');

    while (lex_peek(*stack) == ' ')
        frame = span_between(frame.data, span_end(lex_until(stack, ';')));
    return frame;
}

/* A frame may end in a number too, so every line must have two. */
static bool is_differential(struct span head)
{
    struct decimal count;

    for (struct span line; lex_line(&head, &line);)
        if (!is_folded_remark(line) && cut_folded_count(&line, &count) &&
            !cut_folded_count(&line, &count))
            return false;
    return true;
}

static bool cut_cost(struct recording *recording, struct span *line, size_t column)
{
    const int64_t digits_of_double = 100000000000000;
    struct decimal count;

    if (!cut_folded_count(line, &count))
        return false;
    recording_set_cost(recording, column,
                       without_noise(count, count.units < digits_of_double ? 9 : 6));
    return true;
}

static void push_frames(struct recording *recording, struct last_stack *last, struct span stack)
{
    const size_t shared = span_shared_size(stack, buffer_span(&last->text));

    while (last->count && last->ends[last->count - 1] >= shared)
        last->count--;
    recording->depth = last->count; /* those frames are still there */
    last->text.size = last->count ? last->ends[last->count - 1] : 0;

    struct span rest = span_drop(stack, last->text.size);

    put_span(&last->text, rest);
    while (rest.size) {
        struct span frames[NAMES_BATCH];
        size_t count = 0;

        while (count < NAMES_BATCH && rest.size) {
            frames[count++] = lex_frame(&rest);
            if (rest.size && last->count < LIMIT_FRAMES) {
                RESERVE(last->ends, last->capacity, last->count + 1);
                last->ends[last->count++] = stack.size - rest.size;
            }
        }
        recording_push_all(recording, frames, count, parse_frame);
    }
}

/* False for a stack that needs more than its semicolons replaced. */
static bool pass_on(struct folded_reader *reader, struct span stack)
{
    const struct span same =
        span_take(stack, span_shared_size(stack, buffer_span(&reader->passed)));
    const char *separator = span_find_last_byte(same, ';');
    const size_t shared = separator ? (size_t)(separator - stack.data) : 0;
    struct span rest = span_drop(stack, shared);

    if (!rest.size || lex_peek(stack) == ';' || span_find_byte(rest, '\\') ||
        span_find_byte(rest, FRAME_SEPARATOR))
        return false;
    reader->passed.size = reader->cell.size = shared;
    put_span(&reader->cell, rest);
    for (const char *at; (at = span_find_byte(rest, ';'));) {
        rest = span_between(at + 1, span_end(rest));
        if (!rest.size || rest.data[0] == ' ' || rest.data[0] == ';')
            return false;
        reader->cell.data[at - stack.data] = FRAME_SEPARATOR;
    }
    put_span(&reader->passed, span_drop(stack, shared));
    recording_pass_on(reader->recording, buffer_span(&reader->cell), shared);
    return true;
}

static void take_line(struct folded_reader *reader, struct span line)
{
    struct recording *recording = reader->recording;

    for (size_t column = 0; column < recording->event_count; column++) {
        if (!cut_cost(recording, &line, column)) {
            recording_refuse(recording, column ? "expected two counts, as on the lines above"
                                               : "expected frames, a space and a count");
            return;
        }
    }
    line = span_trim(line);
    if (reader->may_pass_on && pass_on(reader, line))
        return;
    push_frames(recording, &reader->added, line);
    recording_add(recording, ROOT_FIRST);
}

void read_folded(struct recording *recording)
{
    const struct span head = span_take(input_peek(recording->in, HEAD_SIZE), HEAD_SIZE);
    struct folded_reader reader = {recording, .may_pass_on = recording_may_pass_on(recording)};

    recording_event(recording, SPAN("samples"), SPAN("samples"));
    if (is_differential(head.size < HEAD_SIZE ? head : whole_lines(head)))
        recording_event(recording, SPAN("old_samples"), SPAN("old_samples"));
    for (struct span line; input_line(recording->in, &line);)
        if (!is_folded_remark(line))
            take_line(&reader, line);
    buffer_free(&reader.added.text);
    free(reader.added.ends);
    buffer_free(&reader.passed);
    buffer_free(&reader.cell);
}
