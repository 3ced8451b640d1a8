#include "paste/join.h"

#include "text/lex.h"

enum { LONGEST_JOINED = 4096 };

/* A line that waits to see whether it goes on. */
struct held {
    struct paste_line line;
    uint64_t number; /* 0 if none waits */
    struct buffer text;
    size_t own_size, sure_size; /* of the text: as it came, and with what surely belongs to it */
    size_t width;               /* of its last piece */
    bool is_cut;                /* that piece is one word and fills the line, so the word goes on */
};

bool is_unclosed(struct span text, char open, char close)
{
    size_t depth = 0;

    for (size_t i = 0; i < text.size; i++) {
        depth += text.data[i] == open;
        depth -= text.data[i] == close && depth;
    }
    return depth != 0;
}

/* A line is wrapped only where its next word would not have fitted. */
static bool may_be_wrapped(const struct held *held, struct span next)
{
    return held->width + 1 + lex_word(&next).size > NARROWEST_WRAP ||
           span_ends(buffer_span(&held->text), ":");
}

static bool join(struct held *held, const struct joining *joining, const struct paste_line *next)
{
    if (!held->number || next->body.size == 0 || next->is_elision ||
        held->text.size > LONGEST_JOINED || !may_be_wrapped(held, next->body))
        return false;
    held->line.body = buffer_span(&held->text);

    const enum continuation answer = joining->continues(&held->line, next);

    if (answer == ENDS)
        return false;
    put_repeated(&held->text, ' ',
                 !held->is_cut || lex_peek(next->body) == '(' || span_ends(held->line.body, ","));
    put_span(&held->text, next->body);
    held->sure_size = answer == GOES_ON ? held->text.size : held->sure_size;
    return true;
}

static void hold(struct held *held, const struct paste_line *line, uint64_t number)
{
    buffer_set(&held->text, line->body);
    held->line = *line;
    held->number = number;
    held->own_size = held->sure_size = line->body.size;
}

static void measure(struct held *held, const struct paste_line *piece)
{
    held->width = piece->indent + piece->body.size;
    held->is_cut =
        held->width > NARROWEST_WRAP && !piece->indent && !span_find_byte(piece->body, ' ');
}

static const struct paste_line *release(struct held *held, struct paste *paste, bool report_goes_on)
{
    struct paste_line *line = &held->line;

    if (!report_goes_on)
        held->text.size = held->sure_size;
    if (held->text.size > held->own_size)
        input_note(paste->in, held->number, "a wrapped line is joined");
    line->text = line->body = buffer_span(&held->text);
    line->kind = line->body.size ? paste->grammar->classify(line->body, paste->context) : 0;
    return line;
}

void read_joined(struct input *in, const struct joining *joining, void *parsed, void *reader)
{
    struct held held = {0};
    struct paste paste;

    paste_open(&paste, in, &joining->grammar, parsed);
    for (struct paste_line line; paste_next(&paste, &line); measure(&held, &line)) {
        if (join(&held, joining, &line))
            continue;
        if (held.number)
            joining->take(reader, release(&held, &paste, line.kind != 0), held.number);
        hold(&held, &line, in->line);
    }
    if (held.number)
        joining->take(reader, release(&held, &paste, false), held.number);
    paste_close(&paste);
    buffer_free(&held.text);
}
