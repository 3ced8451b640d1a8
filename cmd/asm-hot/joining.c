#include "joining.h"

#include "text/lex.h"

enum { NARROWEST_WRAP = 60, LONGEST_REST = 4096 };

/* A line that waits to see whether it goes on. */
struct held {
    struct paste_line line;
    uint64_t number; /* 0 if none waits */
    struct buffer text;
    size_t own_size; /* of the text before anything was joined */
    size_t width;    /* of its last piece */
};

static bool was_wrapped(const struct held *held, const struct paste_line *next)
{
    struct span rest = next->body;

    return held->number && !next->kind && rest.size && !next->is_elision &&
           held->text.size - held->own_size < LONGEST_REST &&
           held->width + 1 + lex_word(&rest).size > NARROWEST_WRAP;
}

static void hold(struct held *held, const struct paste_line *line, uint64_t number)
{
    buffer_set(&held->text, line->body);
    held->line = *line;
    held->number = number;
    held->own_size = line->body.size;
}

/* Text that no line of the report follows is not a wrapped line's rest, but prose. */
static void release(struct input *in, struct held *held, bool report_goes_on)
{
    struct paste_line *line = &held->line;

    if (!report_goes_on)
        held->text.size = held->own_size;
    if (held->text.size > held->own_size)
        input_note(in, held->number, "a wrapped line is joined with a space");
    line->text = line->body = buffer_span(&held->text);
}

void read_joined(struct input *in, const struct joining *joining, void *parsed, void *reader)
{
    struct held held = {0};
    struct paste paste;
    struct paste_line line;
    bool has_line;

    paste_open(&paste, in, &joining->grammar, parsed);
    do {
        has_line = paste_next(&paste, &line);
        if (has_line && was_wrapped(&held, &line) && joining->continues(held.line.kind, &line)) {
            put_char(&held.text, ' ');
            put_span(&held.text, line.body);
        } else {
            if (held.number) {
                release(in, &held, has_line && line.kind);
                held.line.kind =
                    held.text.size ? joining->grammar.classify(held.line.body, parsed) : 0;
                joining->take(reader, &held.line, held.number);
            }
            if (has_line)
                hold(&held, &line, in->line);
        }
        held.width = has_line ? line.indent + line.body.size : 0;
    } while (has_line);
    paste_close(&paste);
    buffer_free(&held.text);
}
