#include "paste/paste.h"

#include "paste/note.h"
#include "text/lex.h"

#define REFLOWED "rows run together, as in a table that was reflowed as a paragraph"

enum {
    LOOKAHEAD_LINES = 60,
    AWAITED_LINES = 8, /* a pipe is not waited on for more, so that a finished report comes out */
    LOOKAHEAD_BYTES = 64 * 1024,
    FREE_GUESSES = 200, /* after those, one for each LOOKAHEAD_LINES */
    NEAR = 2,           /* lines from the report */
    FAR = 20,
    TAB_WIDTH = 8,
    FEWEST_NUMBERS = 3,
    WIDEST_MAIL = 78,
};

void paste_open(struct paste *paste, struct input *in, const struct paste_grammar *grammar,
                void *context)
{
    *paste = (struct paste){.in = in, .parser = {grammar, context}, .since_sure = FAR};
}

void paste_close(struct paste *paste)
{
    if (paste->reflowed_line && (paste->run_on_count > paste->row_count || !paste->row_count))
        input_error_at(paste->in, paste->reflowed_line, REFLOWED);
    else if (paste->reflowed_line && paste->run_on_count)
        input_loss(paste->in, paste->reflowed_line, REFLOWED);
    markup_free(&paste->markup);
    buffer_free(&paste->held);
    buffer_free(&paste->ahead);
    buffer_free(&paste->mended);
}

void paste_lose_row(struct input *in, struct span body)
{
    input_loss(in, in->line, "a row cannot be read: '%.*s'", SPAN_QUOTE(body));
}

static struct span first_lines(struct span text, size_t *count)
{
    struct span rest = text = span_take(text, LOOKAHEAD_BYTES);

    for (*count = 0; *count < LOOKAHEAD_LINES && span_find_byte(rest, '\n'); ++*count)
        lex_until(&rest, '\n');
    return span_take(text, text.size - rest.size);
}

/* Looking ahead may move the input's buffer, so the line is copied first. */
static struct span look_ahead(struct paste *paste, struct span *line)
{
    struct span text = input_peek(paste->in, 0), lines;
    size_t count, size;

    if (line->data != paste->held.data) {
        buffer_set(&paste->held, *line);
        *line = buffer_span(&paste->held);
    }
    do {
        size = text.size;
        lines = first_lines(text, &count);
    } while (count < AWAITED_LINES && size < LOOKAHEAD_BYTES &&
             (text = input_peek(paste->in, size + 1)).size > size);
    buffer_set(&paste->ahead, first_lines(paste->waiting, &size));
    markup_undo_all(&paste->markup,
                    count < AWAITED_LINES ? span_take(text, LOOKAHEAD_BYTES) : lines,
                    &paste->ahead);
    return buffer_span(&paste->ahead);
}

/* Keeps the time linear in a long text whose every line raises a false hope. */
static bool may_guess(struct paste *paste)
{
    const bool may = paste->guesses < FREE_GUESSES + paste->in->line / LOOKAHEAD_LINES;

    paste->guesses += may;
    return may;
}

static bool has_plain_word(struct span text)
{
    for (struct span word; (word = lex_word(&text)).size;)
        if (lex_run(&word, LOWER_CASE).size > 1 && word.size == 0)
            return true;
    return false;
}

/* A viewer's bar after its line number fits a tree or a gutter just as well. */
static bool adds_only_a_bar(const struct margin *margin, const struct margin *thinner,
                            struct span prefix)
{
    return thinner->size && margin->size == thinner->size + 1 &&
           is_letter(thinner->shape[thinner->size - 1]) +
               is_digit(thinner->shape[thinner->size - 1]) &&
           (span_ends(prefix, " |") || span_ends(prefix, " \u2502"));
}

/*
 * Tries each margin under which the line is the report's, thinnest first. It takes two lines to
 * show one, unless the line lacks the current margin, or is the first and follows no prose.
 * Returns whether there was any to try.
 */
static bool choose_margin(struct paste *paste, struct span *line, bool has_margin)
{
    const struct parser *parser = &paste->parser;
    struct margin margin = {0}, best = {0};
    struct span rest = *line, ahead = {0};
    int most = 0, kind = parser_classify(parser, rest);

    bool has_looked = false, has_any = false;

    for (; kind || (kind = margin_widen(&margin, &rest, parser)); kind = 0) {
        const size_t width = line->size - rest.size;

        has_any = true;
        if (!has_looked && !parser_is_sure(parser, kind) && !may_guess(paste))
            continue;
        if (!has_looked)
            ahead = look_ahead(paste, line);
        has_looked = true;
        rest = span_drop(*line, width);

        const struct span prefix = span_take(*line, width);
        const struct margin_score score =
            margin_score(&margin, &paste->margin, *line, ahead, parser);
        const bool stands_alone =
            margin.size
                ? !paste->has_margin_choice && !has_plain_word(prefix) && !looks_like_row(prefix)
                : !has_margin;

        if (score.sure_fits && (score.fits > 1 || stands_alone) &&
            score.gain + (most && adds_only_a_bar(&margin, &best, prefix)) > most) {
            most = score.gain;
            best = margin;
        }
    }
    if (most)
        paste->margin = best;
    return has_any;
}

static bool is_bare_number(struct span text, int64_t *number)
{
    text = span_trim(text);
    return lex_count(&text, number) && text.size == 0;
}

/* Whether the lines from here on alternate with rising numbers, as some viewers copy them. */
static bool numbers_alternate(struct paste *paste, struct span *line, int64_t previous)
{
    struct span ahead = look_ahead(paste, line), next;
    int numbers = 1, steps = 0, others = 0;

    while (lex_line(&ahead, &next)) {
        int64_t number = 0;

        margin_peel(&paste->margin, &next, &number);
        if (!is_bare_number(next, &number)) {
            others += span_trim(next).size != 0;
        } else if (number > previous) {
            numbers++;
            steps += number == previous + 1;
            previous = number;
        } else {
            break;
        }
    }
    return numbers >= FEWEST_NUMBERS && steps * 2 >= numbers && numbers * 2 > others;
}

static bool is_line_number(struct paste *paste, struct span *whole, struct span text)
{
    int64_t number;

    if (!is_bare_number(text, &number))
        return false;
    if (!paste->numbers_stand_alone || number <= paste->last_number)
        paste->numbers_stand_alone = may_guess(paste) && numbers_alternate(paste, whole, number);
    paste->pending_number = paste->numbers_stand_alone ? number : 0;
    return paste->numbers_stand_alone;
}

/* Where the text's first word ends, if that is a number; else 0. */
static size_t first_edge(struct span text)
{
    size_t edge = span_leading_spaces(text);

    if (edge == text.size || !is_digit(text.data[edge]))
        return 0;
    while (edge < text.size && text.data[edge] != ' ')
        edge++;
    return edge;
}

/* Whether what stands before `rest` is a few signs, and no word or number. */
static bool is_mark(struct span text, struct span rest)
{
    for (text = span_trim(span_take(text, text.size - rest.size)); text.size; lex_take(&text, 1))
        if (!(text.data[0] & 0x80) && !strchr("-=>*!+", text.data[0]))
            return false;
    return true;
}

/*
 * Takes off a mark before a row, such as "=>". If the row then lines up with the last, the mark was
 * typed over blanks, which come back. A row after anything else is not read.
 */
static void take_off_mark(struct paste *paste, struct paste_line *line)
{
    struct margin margin = {0};
    struct span rest = line->text;
    int kind;

    while ((kind = margin_widen(&margin, &rest, &paste->parser)) &&
           !(parser_is_row(&paste->parser, kind) &&
             (parser_is_sure(&paste->parser, kind) || is_mark(line->text, rest))))
        continue;
    if (!kind)
        return;

    const struct span mark = span_take(line->text, line->text.size - rest.size);
    struct span digits = mark;

    while (digits.size && !is_digit(digits.data[0]))
        lex_take(&digits, 1);
    if (digits.size || span_ends(mark, ":") || is_prose(mark) ||
        (has_plain_word(mark) && (paste->since_sure > NEAR || is_letter(span_end(mark)[-1])))) {
        line->is_like_row = looks_like_row(rest);
        return;
    }
    paste->mended.size = 0;
    if (first_edge(rest) && mark.size + first_edge(rest) == paste->edge)
        put_repeated(&paste->mended, ' ', mark.size);
    else
        lex_char(&rest, ' ');
    put_span(&paste->mended, rest);
    line->text = buffer_span(&paste->mended);
    line->kind = parser_classify(&paste->parser, line->text);
}

/* Returns whether the line has the margin. If it lacks it, it is still parsed, as it is. */
static bool peel(const struct paste *paste, struct span whole, struct paste_line *line,
                 int64_t *number)
{
    const struct parser *parser = &paste->parser;

    *number = 0;

    const bool has_margin = !paste->margin.size || margin_peel(&paste->margin, &whole, number);

    *number = has_margin && paste->margin.is_numbered ? *number : 0;
    line->text = span_trim_end(whole);
    line->kind = parser_classify(parser, line->text);
    if (!line->kind && line->text.size)
        line->text = without_note(line->text, &line->kind, parser);
    return has_margin;
}

/* For a line that does not plainly fit. Any margin that it has is off afterwards. */
static void reconsider(struct paste *paste, struct span whole, struct paste_line *line,
                       int64_t *number, bool has_margin)
{
    const struct parser *parser = &paste->parser;

    const bool holds_line = choose_margin(paste, &whole, has_margin);

    peel(paste, whole, line, number);
    paste->has_margin_choice |= parser_is_sure(parser, line->kind);
    if (line->kind || !parser->grammar->rows)
        return;
    if (holds_line)
        take_off_mark(paste, line);
    if (!line->kind && blank_out_arrow(line->text, 0, parser, &paste->mended)) {
        line->text = buffer_span(&paste->mended);
        line->kind = parser_classify(parser, line->text);
        line->is_like_row = false;
    }
}

static void note_reflow(struct paste *paste, bool is_like_row)
{
    paste->reflowed_line = paste->run_on_count ? paste->reflowed_line : paste->in->line;
    paste->run_on_count += is_like_row;
}

void paste_refuse_run_on(struct paste *paste, struct paste_line *line)
{
    const struct parser *parser = &paste->parser;

    if (!parser_is_row(parser, line->kind) || parser->grammar->spaced & KIND_BIT(line->kind) ||
        !runs_together(line->text, line->kind, parser))
        return;
    line->kind = 0;
    line->is_like_row = true;
    note_reflow(paste, true);
}

static void trim_row(struct paste *paste, struct paste_line *line)
{
    const struct parser *parser = &paste->parser;

    line->text = without_note(line->text, &line->kind, parser);
    if (parser->grammar->spaced & KIND_BIT(line->kind))
        return;
    if (line->text.data != paste->mended.data &&
        blank_out_arrow(line->text, line->kind, parser, &paste->mended))
        line->text = buffer_span(&paste->mended);
    paste_refuse_run_on(paste, line);
}

static void describe(struct paste *paste, int64_t number, struct paste_line *line)
{
    line->body = line->text;
    line->indent = lex_take(&line->body, span_leading_spaces(line->body)).size;
    for (; is_blank(lex_peek(line->body)); lex_take(&line->body, 1))
        line->indent += line->body.data[0] == ' ' ? 1 : TAB_WIDTH - line->indent % TAB_WIDTH;
    line->is_numbered = number > 0;
    line->skipped =
        paste->last_number && number > paste->last_number ? number - paste->last_number - 1 : 0;
    if (number)
        paste->last_number = number;
    if (line->kind || !line->body.size)
        return;
    line->is_fence = span_starts(line->body, "```") || span_starts(line->body, "~~~");
    line->is_elision = is_elision(line->body);
    line->is_like_row |= paste->since_sure < NEAR && looks_like_row(line->body);
    if (line->is_fence)
        line->text.size = line->body.size = 0;
}

static void count(struct paste *paste, const struct paste_line *line)
{
    paste->row_count += parser_is_row(&paste->parser, line->kind);
    if ((line->is_like_row || !paste->row_count) && paste->parser.grammar->rows &&
        looks_reflowed(line->body))
        note_reflow(paste, line->is_like_row);
    if (!parser_is_sure(&paste->parser, line->kind)) {
        paste->since_sure += line->is_fence ? NEAR : line->body.size != 0;
        return;
    }
    paste->since_sure = 0;
    paste->edge = first_edge(line->text);
    paste->markup.has_long_lines |= line->text.size > WIDEST_MAIL;
}

static bool next_text(struct paste *paste, struct span *text)
{
    if (lex_line(&paste->waiting, text))
        return true;
    do {
        *text = SPAN("");
        if (!input_line(paste->in, text) && !paste->markup.gathered.size)
            return false;
    } while (!markup_undo(&paste->markup, text));
    if (text->data == paste->markup.to.data) {
        paste->waiting = *text;
        lex_line(&paste->waiting, text);
    }
    return true;
}

bool paste_next(struct paste *paste, struct paste_line *line)
{
    for (struct span whole; next_text(paste, &whole);) {
        int64_t number;

        *line = (struct paste_line){0};

        const bool has_margin = peel(paste, whole, line, &number);
        const bool fits = has_margin && (parser_is_sure(&paste->parser, line->kind)
                                             ? paste->has_margin_choice
                                             : line->kind && paste->since_sure < FAR);

        if (!fits && is_line_number(paste, &whole, line->text))
            continue;
        if (!fits && (line->text.size || paste->margin.size))
            reconsider(paste, whole, line, &number, has_margin);
        if (paste->pending_number && line->text.size == 0)
            continue;
        if (parser_is_row(&paste->parser, line->kind) && !ends_plainly(line->text))
            trim_row(paste, line);
        describe(paste, paste->pending_number ? paste->pending_number : number, line);
        paste->pending_number = 0;
        if (!line->kind && is_only_note(line->body))
            continue;
        count(paste, line);
        return true;
    }
    return false;
}
