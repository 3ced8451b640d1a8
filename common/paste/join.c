#include "paste/join.h"

#include "paste/looks.h"
#include "text/lex.h"

/* Each piece has the line parsed again, so these keep the time linear. */
enum { LONGEST_JOINED = 32 * 1024, MOST_PIECES = 256 };

struct joiner {
    const struct joining *joining;
    struct paste paste;
    struct wrap wrap;

    struct paste_line line; /* waits to see whether it goes on */
    uint64_t number;        /* where it starts; 0 if none waits */
    struct buffer text;
    size_t pieces, sure_size;
    bool needs_note, is_one_word;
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

static void parse(const struct joiner *joiner, struct paste_line *line, struct span body)
{
    line->text = line->body = body;
    line->kind = parser_classify(&joiner->paste.parser, body);
}

static enum continuation ask(struct joiner *joiner, const struct paste_line *next)
{
    struct wrap *wrap = &joiner->wrap;
    struct span rest = next->body;
    const size_t wanted = wrap->width + 1 + lex_word(&rest).size;

    if (next->is_elision || next->is_fence || joiner->text.size > LONGEST_JOINED ||
        joiner->pieces > MOST_PIECES)
        return ENDS;
    wrap->is_long = wanted > NARROWEST_WRAP;
    wrap->is_full = wanted >= wrap->widest;
    wrap->is_doubtful = joiner->sure_size < joiner->text.size;

    const enum continuation how = joiner->joining->continues(&joiner->line, next, wrap);

    return (how == MAY_GO_ON || how == MAY_GO_ON_IN_WORD) && is_prose(next->body) ? BREAKS_OFF
                                                                                  : how;
}

static void join(struct joiner *joiner, struct span next, enum continuation how)
{
    struct wrap *wrap = &joiner->wrap;
    const bool is_cut = joiner->is_one_word && wrap->width > NARROWEST_WRAP && how != NEXT_FIELD &&
                        lex_peek(next) != '(' && !span_ends(joiner->line.body, ",");

    if (next.size && !is_cut && how != MAY_GO_ON_IN_WORD && how != GOES_ON_IN_WORD)
        put_char(&joiner->text, ' ');
    put_span(&joiner->text, next);
    if (how >= GOES_ON && next.size) {
        joiner->needs_note |= how != NEXT_FIELD || wrap->is_doubtful;
        joiner->sure_size = joiner->text.size;
    }
    joiner->pieces++;
    wrap->joins++;
    wrap->word_joins += how != NEXT_FIELD && wrap->width + 1 < wrap->widest;
    parse(joiner, &joiner->line, buffer_span(&joiner->text));
}

static void release(struct joiner *joiner, bool keeps_all)
{
    struct input *in = joiner->paste.feed.in;
    const uint64_t current = in->line;
    const bool was_refused = !joiner->line.kind && joiner->line.is_like_row;
    struct span rest = buffer_span(&joiner->text);

    in->line = joiner->number;
    parse(joiner, &joiner->line, lex_take(&rest, keeps_all ? rest.size : joiner->sure_size));
    joiner->line.kind = was_refused ? 0 : joiner->line.kind;
    if (joiner->pieces > 1)
        paste_refuse_run_on(&joiner->paste, &joiner->line);
    joiner->joining->take(joiner->wrap.reader, &joiner->line);
    if (joiner->needs_note || joiner->line.body.size > joiner->sure_size)
        input_note(in, in->line, "a wrapped line is joined");
    in->line++;
    if (rest.size)
        joiner->joining->take(joiner->wrap.reader,
                              &(struct paste_line){.text = rest,
                                                   .body = span_trim(rest),
                                                   .is_like_row = looks_like_row(rest)});
    in->line = current;
    joiner->number = 0;
}

static void hold(struct joiner *joiner, const struct paste_line *line)
{
    buffer_set(&joiner->text, line->body);
    joiner->line = *line;
    joiner->line.text = joiner->line.body = buffer_span(&joiner->text);
    joiner->number = joiner->paste.feed.in->line;
    joiner->sure_size = line->body.size;
    joiner->pieces = 1;
    joiner->needs_note = false;
}

/* A piece without a blank to wrap at says nothing about the width. */
static void measure(struct joiner *joiner, const struct paste_line *piece)
{
    const bool has_blank = span_find_byte(piece->body, ' ') != NULL;

    joiner->wrap.width = piece->indent + piece->body.size;
    joiner->is_one_word = !has_blank && !piece->indent;
    if (has_blank && joiner->wrap.width > joiner->wrap.widest)
        joiner->wrap.widest = joiner->wrap.width;
}

void read_joined(struct input *in, const struct joining *joining, void *parsed, void *reader)
{
    struct joiner joiner = {joining, .wrap.reader = reader};

    paste_open(&joiner.paste, in, &joining->grammar, parsed);
    for (struct paste_line line; paste_next(&joiner.paste, &line); measure(&joiner, &line)) {
        const bool is_whole =
            line.kind && joining->is_whole && joining->is_whole(line.kind, parsed);

        if (joiner.number) {
            const enum continuation how = ask(&joiner, &line);

            if (how >= MAY_GO_ON) {
                join(&joiner, line.body, how);
                continue;
            }
            release(&joiner, how == ENDS && line.kind);
            if (is_whole)
                parse(&joiner, &line, line.body);
        }
        if (!line.body.size || is_whole)
            joining->take(reader, &line);
        else
            hold(&joiner, &line);
    }
    if (joiner.number)
        release(&joiner, false);
    paste_close(&joiner.paste);
    buffer_free(&joiner.text);
}
