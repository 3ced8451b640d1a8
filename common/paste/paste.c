#include "paste/paste.h"

#include "base/memory.h"
#include "paste/clean.h"
#include "text/lex.h"

enum { LOOKAHEAD_LINES = 60, LOOKAHEAD_BYTES = 64 * 1024, TAB_WIDTH = 8, FEWEST_NUMBERS = 3 };

void paste_open(struct paste *paste, struct input *in, const struct paste_grammar *grammar,
                void *context)
{
    *paste = (struct paste){.in = in, .grammar = grammar, .context = context};
}

void paste_close(struct paste *paste)
{
    buffer_free(&paste->cleaned);
    buffer_free(&paste->held);
    buffer_free(&paste->ahead);
}

static int classify(const struct paste *paste, struct span text)
{
    const struct span body = span_trim(text);

    return body.size ? paste->grammar->classify(body, paste->context) : 0;
}

static bool is_bare_number(struct span text, int64_t *number)
{
    text = span_trim(text);
    return lex_count(&text, number) && text.size == 0;
}

/* Looking ahead may move the input's buffer, so the line is copied first. */
static struct span look_ahead(struct paste *paste, struct span *line)
{
    if (line->data != paste->held.data) {
        buffer_set(&paste->held, *line);
        *line = buffer_span(&paste->held);
    }

    const struct span ahead = span_take(input_peek(paste->in, LOOKAHEAD_BYTES), LOOKAHEAD_BYTES);
    struct span rest = ahead, skipped;

    for (int i = 0; i < LOOKAHEAD_LINES && lex_line(&rest, &skipped); i++)
        continue;
    return clean_text(span_take(ahead, ahead.size - rest.size), !paste->grammar->keeps_entities,
                      &paste->ahead);
}

/*
 * Twice the number of lines that fit under the margin. Line numbers that count up by one break a
 * tie in their favour; numbers that do not count up are no line numbers, and end the scoring.
 */
static int score(const struct paste *paste, const struct margin *margin, struct span line,
                 struct span ahead)
{
    int points = 0, steps = 0, leaps = 0;
    int64_t previous = -1;

    do {
        int64_t number = -1;

        if (!margin_peel(margin, &line, &number))
            continue;
        if (number >= 0 && number <= previous)
            break;
        if (number >= 0 && previous >= 0)
            ++*(number == previous + 1 ? &steps : &leaps);
        previous = number;
        points += classify(paste, line) ? 2 : 0;
    } while (lex_line(&ahead, &line));
    if (margin_has_numbers(margin) && steps <= leaps)
        return 0;
    return points + (steps >= FEWEST_NUMBERS - 1);
}

/* Peels one more layer, of whichever kind comes next. */
static bool extend(struct margin *margin, struct span *line)
{
    for (uint8_t layer = 0; layer < LAYER_KINDS && margin->count < MOST_LAYERS; layer++) {
        int64_t number = 0;

        if ((layer != LAYER_NUMBER || !margin_has_numbers(margin)) &&
            margin_peel_layer(layer, line, &number)) {
            margin->layers[margin->count++] = layer;
            return true;
        }
    }
    return false;
}

/* Lists the margins, thinnest first, under which the line is one of the report's. */
static size_t propose(const struct paste *paste, struct span line, struct margin *proposals)
{
    struct margin margin = {0};
    size_t count = 0;

    do {
        if (classify(paste, line))
            proposals[count++] = margin;
    } while (extend(&margin, &line));
    return count;
}

static void choose_margin(struct paste *paste, struct span *line)
{
    struct margin proposals[MOST_LAYERS + 1];
    const size_t count = propose(paste, *line, proposals);

    if (count == 0)
        return;

    const struct span ahead = look_ahead(paste, line);
    struct span peeled = *line;
    int64_t number = 0;
    /* A margin that this line still has is given up only for a better one. */
    int best = paste->has_margin_choice && margin_peel(&paste->margin, &peeled, &number)
                   ? score(paste, &paste->margin, *line, ahead)
                   : 0;

    for (size_t i = 0; i < count; i++) {
        const int points = score(paste, &proposals[i], *line, ahead);

        if (points > best) {
            best = points;
            paste->margin = proposals[i];
            paste->has_margin_choice = true;
        }
    }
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

static bool is_elision(struct span body)
{
    static const char *const marks[] = {"\u2026", "snip", "snipped", "cut", "truncated"};
    struct span rest = body;
    const struct span opening = lex_run(&rest, "[(<.- ");

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        struct span after = rest;

        if ((opening.size || i == 0) && lex_literal(&after, marks[i])) {
            lex_run(&after, "])>.- ");
            if (after.size == 0)
                return true;
        }
    }
    lex_run(&rest, opening.data[0] == '.' ? "" : "])>"); /* "...)" ends a variadic function */
    return rest.size == 0 && body.size <= strlen("[ ...... ]") && span_find(opening, "...");
}

static void describe(struct paste *paste, struct span text, int64_t number, struct paste_line *line)
{
    line->text = line->body = span_trim_end(text);
    line->indent = lex_take(&line->body, span_leading_spaces(line->body)).size;
    for (; is_blank(lex_peek(line->body)); lex_take(&line->body, 1))
        line->indent += line->body.data[0] == ' ' ? 1 : TAB_WIDTH - line->indent % TAB_WIDTH;
    if (!line->kind && (span_starts(line->body, "```") || span_starts(line->body, "~~~")))
        line->text.size = line->body.size = 0;
    line->is_elision = !line->kind && line->body.size && is_elision(line->body);
    line->is_numbered = number > 0;
    line->skipped =
        paste->last_number && number > paste->last_number ? number - paste->last_number - 1 : 0;
    if (number)
        paste->last_number = number;
}

/* Returns the line's kind under the current margin, or 0 if it lacks the margin. */
static int peel(const struct paste *paste, struct span *text, int64_t *number)
{
    *number = 0;
    return margin_peel(&paste->margin, text, number) ? classify(paste, *text) : 0;
}

bool paste_next(struct paste *paste, struct paste_line *line)
{
    for (struct span raw; input_line(paste->in, &raw);) {
        struct span whole = clean_text(raw, !paste->grammar->keeps_entities, &paste->cleaned);
        struct span text = whole;
        int64_t number;

        line->kind = peel(paste, &text, &number);
        if (!line->kind || !paste->has_margin_choice) {
            int64_t alone;

            if (!number && is_bare_number(text, &alone)) {
                if (!paste->numbers_stand_alone || alone <= paste->last_number)
                    paste->numbers_stand_alone = numbers_alternate(paste, &whole, alone);
                if (paste->numbers_stand_alone) {
                    paste->pending_number = alone;
                    continue;
                }
            }
            choose_margin(paste, &whole);
            text = whole;
            margin_peel(&paste->margin, &text, &number);
            line->kind = classify(paste, text);
        }
        if (paste->pending_number && span_trim(text).size == 0)
            continue;
        describe(paste, text, number ? number : paste->pending_number, line);
        paste->pending_number = 0;
        return true;
    }
    return false;
}
