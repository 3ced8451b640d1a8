#include "paste/paste.h"

#include "paste/learn.h"
#include "paste/looks.h"
#include "paste/note.h"

#define REFLOWED "rows run together, as in a table that was reflowed as a paragraph"

enum { NEAR = 2, FAR = 20 }; /* in lines of text from the report */
enum { TAB_WIDTH = 8, WIDEST_MAIL = 78 };

void paste_open(struct paste *paste, struct input *in, const struct paste_grammar *grammar,
                void *context)
{
    *paste = (struct paste){.feed.in = in, .parser = {grammar, context}, .since_sure = FAR};
}

void paste_close(struct paste *paste)
{
    if (paste->reflowed_line && (paste->run_on_count > paste->row_count || !paste->row_count))
        input_error_at(paste->feed.in, paste->reflowed_line, REFLOWED);
    else if (paste->run_on_count)
        input_loss(paste->feed.in, paste->reflowed_line, REFLOWED);
    feed_free(&paste->feed);
    buffer_free(&paste->mended);
}

void paste_lose_row(struct input *in, struct span body)
{
    input_loss(in, in->line, "a row cannot be read: '%.*s'", SPAN_QUOTE(body));
}

static void note_reflow(struct paste *paste, bool is_like_row)
{
    if (!paste->run_on_count)
        paste->reflowed_line = paste->feed.in->line;
    paste->run_on_count += is_like_row;
}

static bool is_tight_row(const struct paste *paste, const struct paste_line *line)
{
    return paste->parser.grammar->rows & ~paste->parser.grammar->spaced & KIND_BIT(line->kind);
}

void paste_refuse_run_on(struct paste *paste, struct paste_line *line)
{
    if (is_tight_row(paste, line) && runs_together(line->text, line->kind, &paste->parser)) {
        line->kind = 0;
        line->is_like_row = true;
        note_reflow(paste, true);
    }
}

/* Returns whether the line has the margin. If it lacks it, it is still parsed, as it is. */
static bool peel(struct paste *paste, struct span whole, struct paste_line *line)
{
    int64_t number = 0;
    const bool has_margin = !paste->margin.size || margin_peel(&paste->margin, &whole, &number);

    paste->margin_number = has_margin && paste->margin.is_numbered ? number : 0;
    line->text = span_trim_end(whole);
    line->kind = parser_classify(&paste->parser, line->text);
    if (!line->kind && line->text.size)
        line->text = without_note(line->text, &line->kind, &paste->parser);
    return has_margin;
}

static bool take_line_number(struct paste *paste, struct span *whole, struct paste_line *line)
{
    int64_t number;

    if (!is_bare_number(line->text, &number))
        return false;
    if (!paste->numbers_stand_alone || number <= paste->last_number)
        paste->numbers_stand_alone =
            feed_may_guess(&paste->feed) &&
            numbers_alternate(&paste->margin, number, feed_ahead(&paste->feed, whole));
    peel(paste, *whole, line); /* it may have moved */
    paste->lone_number = paste->numbers_stand_alone ? number : 0;
    return paste->numbers_stand_alone;
}

/* Where the first word ends, if that is a number; else 0. */
static size_t first_edge(size_t indent, struct span body)
{
    if (!is_digit(lex_peek(body)))
        return 0;

    const uint64_t blanks = body.size >= WORD_SIZE ? word_matches(word_load(body.data), ' ') : 0;

    return indent + (blanks ? (size_t)__builtin_ctzll(blanks) / 8 : lex_until(&body, ' ').size);
}

static void use_mended(struct paste *paste, struct paste_line *line)
{
    line->text = buffer_span(&paste->mended);
    line->kind = parser_classify(&paste->parser, line->text);
    line->is_like_row = false;
}

/* If the row lines up with the last, its mark was typed over blanks, which come back. */
static void take_off_mark(struct paste *paste, struct paste_line *line)
{
    struct span row = row_within(line->text, &paste->parser);
    const struct span mark = span_take(line->text, line->text.size - row.size);

    if (!row.size || !is_mark(mark, paste->since_sure <= NEAR)) {
        line->is_like_row = looks_like_row(row);
        return;
    }
    paste->mended.size = 0;
    if (paste->edge &&
        first_edge(mark.size + span_leading_spaces(row), span_trim(row)) == paste->edge)
        put_repeated(&paste->mended, ' ', mark.size);
    else
        lex_char(&row, ' ');
    put_span(&paste->mended, row);
    use_mended(paste, line);
}

/* For a line that does not plainly fit: it may have another margin, a mark or an arrow. */
static void reconsider(struct paste *paste, struct span *whole, struct paste_line *line)
{
    const struct parser *parser = &paste->parser;
    const int possible = kind_under_any_margin(*whole, parser);

    if (parser_is_sure(parser, possible) || (possible && feed_may_guess(&paste->feed))) {
        const struct span ahead = feed_ahead(&paste->feed, whole);

        learn_margin(&paste->margin, *whole, ahead, !paste->has_begun, parser);
        peel(paste, *whole, line);
    } else {
        parser_classify(parser, line->text);
    }
    paste->has_begun |= parser_is_sure(parser, line->kind);
    if (line->kind || !parser->grammar->rows)
        return;
    if (possible)
        take_off_mark(paste, line);
    if (!line->kind && blank_out_arrow(line->text, 0, parser, &paste->mended))
        use_mended(paste, line);
}

/* Whether another program wrote the line into the same log. A sure line disproves the label. */
static bool is_foreign(struct paste *paste, struct span whole, const struct paste_line *line)
{
    struct span text = whole;
    int64_t unused;

    if (!margin_peel(&paste->margin, &text, &unused) ||
        margin_label(span_between(whole.data, text.data)) == paste->margin.label)
        return false;
    if (parser_is_sure(&paste->parser, line->kind))
        paste->margin.label = 0;
    return paste->margin.label && paste->since_sure < FAR && !line->is_like_row &&
           line->body.size && line->indent < NEAR && (!line->kind || is_letter(line->body.data[0]));
}

static void trim_row(struct paste *paste, struct paste_line *line)
{
    line->text = without_note(line->text, &line->kind, &paste->parser);
    if (is_tight_row(paste, line) && line->text.data != paste->mended.data &&
        blank_out_arrow(line->text, line->kind, &paste->parser, &paste->mended))
        line->text = buffer_span(&paste->mended);
    paste_refuse_run_on(paste, line);
}

static void describe(const struct paste *paste, struct paste_line *line)
{
    line->body = line->text;
    line->indent = lex_take(&line->body, span_leading_spaces(line->body)).size;
    for (; is_blank(lex_peek(line->body)); lex_take(&line->body, 1))
        line->indent += line->body.data[0] == ' ' ? 1 : TAB_WIDTH - line->indent % TAB_WIDTH;
    if (line->kind || !line->body.size)
        return;
    line->is_fence = span_starts(line->body, FENCE) || span_starts(line->body, "~~~");
    line->is_elision = is_elision(line->body);
    line->is_like_row |= paste->since_sure < NEAR && looks_like_damaged_row(line->body);
    if (line->is_fence)
        line->text.size = line->body.size = 0;
}

static void follow_numbers(struct paste *paste, struct paste_line *line)
{
    const int64_t number = paste->lone_number ? paste->lone_number : paste->margin_number;

    line->is_numbered = number > 0;
    if (paste->last_number && number > paste->last_number)
        line->skipped = number - paste->last_number - 1;
    if (number)
        paste->last_number = number;
    paste->lone_number = 0;
}

/* The new side comes all at once, when the diff has ended. */
static void note_diff(struct paste *paste)
{
    const struct feed *feed = &paste->feed;

    paste->has_old_side = feed->markup.diff.is_open || (paste->has_old_side && feed->waiting.size);
    if (paste->has_old_side && !feed->in->loss)
        input_loss(feed->in, feed->in->line,
                   "this is one side of a diff, which may leave rows out");
}

static void remember(struct paste *paste, const struct paste_line *line)
{
    paste->row_count += parser_is_row(&paste->parser, line->kind);
    if ((line->is_like_row || !paste->row_count) && paste->parser.grammar->rows &&
        looks_reflowed(line->body))
        note_reflow(paste, line->is_like_row);
    if (!parser_is_sure(&paste->parser, line->kind)) {
        paste->since_sure += line->is_fence ? NEAR : line->body.size != 0;
        return;
    }
    if (parser_is_row(&paste->parser, line->kind))
        note_diff(paste);
    paste->since_sure = 0;
    paste->edge = first_edge(line->indent, line->body);
    paste->feed.markup.has_long_lines |= line->text.size > WIDEST_MAIL;
}

bool paste_next(struct paste *paste, struct paste_line *line)
{
    for (struct span whole; feed_next(&paste->feed, &whole);) {
        *line = (struct paste_line){0};

        const bool fits = peel(paste, whole, line) && line->kind &&
                          (parser_is_sure(&paste->parser, line->kind) ? paste->has_begun
                                                                      : paste->since_sure < FAR);

        if (!fits && take_line_number(paste, &whole, line))
            continue;
        if (!fits && (line->text.size || paste->margin.size))
            reconsider(paste, &whole, line);
        if (paste->lone_number && line->text.size == 0)
            continue;
        if (parser_is_row(&paste->parser, line->kind) && !ends_plainly(line->text))
            trim_row(paste, line);
        describe(paste, line);
        follow_numbers(paste, line);
        if ((!line->kind && is_only_note(line->body)) ||
            (paste->margin.label && is_foreign(paste, whole, line)))
            continue;
        remember(paste, line);
        return true;
    }
    return false;
}
