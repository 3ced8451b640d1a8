#include "paste/learn.h"

#include "paste/looks.h"
#include "text/lex.h"

enum { SURE_POINTS = 16, MOST_MISSES = 3, FEWEST_NUMBERS = 3, FEWEST_LABELLED = 4 };

/* How a margin does on a line and those ahead, for as long as it lasts. */
struct margin_score {
    int gain; /* over the current margin */
    int fits, sure_fits;
};

int kind_under_any_margin(struct span line, const struct parser *parser)
{
    struct margin margin = {0};
    int kind = parser_classify(parser, line);

    for (int next; !parser_is_sure(parser, kind) && (next = margin_widen(&margin, &line, parser));)
        kind = next;
    return kind;
}

static int points(const struct parser *parser, struct span text)
{
    const int kind = parser_classify(parser, text);

    return parser_is_sure(parser, kind) ? SURE_POINTS : kind != 0;
}

static char last_token(const struct margin *margin)
{
    return (char)(margin->size ? margin->shape[margin->size - 1] : 0);
}

/* A bare number might be a column of costs, but those fall where line numbers and times rise. */
static bool ends_in_cost(const struct margin *margin, struct span prefix, double *last)
{
    const char class = last_token(margin);
    const double before = *last;
    struct span word = {0};
    struct decimal number;

    while ((class == MARGIN_NUMBER || class == MARGIN_FIGURE) && span_trim(prefix).size)
        word = lex_word(&prefix);
    if (!lex_decimal(&word, ".", &number))
        return false;
    *last = decimal_to_double(number);
    return lex_peek(word) == ',' || *last < before;
}

/* Also finds out whether the margin is numbered. */
static struct margin_score score_margin(struct margin *margin, const struct margin *current,
                                        struct span line, struct span ahead,
                                        const struct parser *parser)
{
    struct margin_score score = {0}, before_tie = {0};
    bool has_tie = false;
    int64_t previous = -1, unused;
    int steps = 0, leaps = 0, misses = 0;
    double last = 0;

    do {
        struct span text = line, other = line;
        int64_t number = -1;
        const bool has_margin = margin_peel(margin, &text, &number);
        const int before = margin_peel(current, &other, &unused) ? points(parser, other) : 0;
        int now = has_margin ? points(parser, text) : 0;

        /* What is taken off now might pass for a label; that does not make the line surer. */
        if (current->size > margin->size && before && now > before)
            now = before;
        if ((before == SURE_POINTS && now < before) ||
            (has_margin && ends_in_cost(margin, span_take(line, line.size - text.size), &last))) {
            score.gain -= margin->size && has_margin && before == SURE_POINTS;
            break;
        }
        has_tie |= before == SURE_POINTS;
        misses = has_margin ? 0 : misses + 1;
        if (has_margin && number >= 0 && previous >= 0)
            ++*(number - 1 == previous ? &steps : &leaps);
        previous = has_margin && number >= 0 ? number : previous;
        score.gain += has_margin ? 2 * (now - before) : 0;
        score.fits += now != 0;
        score.sure_fits += now == SURE_POINTS && (before < now || !current->size);
        before_tie = has_tie ? before_tie : score;
    } while (misses < MOST_MISSES && lex_line(&ahead, &line));
    margin->is_numbered = steps > leaps;
    score.gain += margin->is_numbered && steps >= 2;

    /* Where a line fits both, this one may be eating its costs, unless those count the lines. */
    const bool adds_numbers = margin->is_numbered && margin->size > current->size;

    return has_tie && margin->size && !adds_numbers ? before_tie : score;
}

/* A viewer's bar after its line number fits a tree or a gutter just as well, and wins that tie. */
static bool adds_only_a_bar(const struct margin *margin, const struct margin *thinner,
                            struct span prefix)
{
    const char class = last_token(thinner);

    return margin->size == thinner->size + 1 && (is_letter(class) || is_digit(class)) &&
           (span_ends(prefix, " |") || span_ends(prefix, " \u2502"));
}

/* "INFO " and "DEBUG" are padded if the text after them lines up better with that than without. */
static size_t find_width(const struct margin *margin, struct span ahead)
{
    size_t widest = 0, last_width = 0, last_indent = 0;
    int votes = 0;

    for (struct span line; lex_line(&ahead, &line);) {
        struct span text = line;
        int64_t unused;

        if (!margin_peel(margin, &text, &unused) || !span_trim(text).size)
            continue;

        const size_t width = (size_t)(text.data - line.data), indent = span_leading_spaces(text);

        if (last_width && width != last_width)
            votes += (width + indent == last_width + last_indent) - (indent == last_indent);
        widest = width > widest ? width : widest;
        last_width = width;
        last_indent = indent;
    }
    return votes > 0 ? widest : 0;
}

/* The label that all the sure lines have, or 0. */
static uint64_t find_label(const struct margin *margin, struct span line, struct span ahead,
                           const struct parser *parser)
{
    uint64_t label = 0;
    int count = 0;

    do {
        struct span text = line;
        int64_t unused;

        if (!margin_peel(margin, &text, &unused) || points(parser, text) != SURE_POINTS)
            continue;

        const uint64_t own = margin_label(span_between(line.data, text.data));

        if (count++ && own != label)
            return 0;
        label = own;
    } while (lex_line(&ahead, &line));
    return count >= FEWEST_LABELLED ? label : 0;
}

void learn_margin(struct margin *current, struct span line, struct span ahead, bool is_first,
                  const struct parser *parser)
{
    struct margin margin = {0}, best = {0};
    struct span rest = line, peeled = line;
    int64_t unused;
    const bool lacks_current = !margin_peel(current, &peeled, &unused);
    int most = 0;

    for (bool fits = parser_classify(parser, line); fits || margin_widen(&margin, &rest, parser);
         fits = false) {
        const struct span prefix = span_take(line, line.size - rest.size);
        const struct margin_score score = score_margin(&margin, current, line, ahead, parser);
        const bool may_be_viewer = is_first || margin.is_numbered;
        const bool stands_alone =
            margin.size ? is_first && !has_small_word(prefix) && !looks_like_row(prefix)
                        : lacks_current;

        if (score.sure_fits && (score.fits > 1 || stands_alone) &&
            score.gain + (may_be_viewer && adds_only_a_bar(&margin, &best, prefix)) > most) {
            most = score.gain;
            best = margin;
        }
    }
    if (!most)
        return;
    if (best.size) {
        best.width = find_width(&best, ahead);
        best.label = find_label(&best, line, ahead, parser);
    }
    *current = best;
}

bool is_bare_number(struct span line, int64_t *number)
{
    line = span_trim(line);
    return lex_count(&line, number) && line.size == 0;
}

bool numbers_alternate(const struct margin *margin, int64_t first, struct span ahead)
{
    int64_t previous = first;
    int numbers = 1, steps = 0, others = 0;

    for (struct span line; lex_line(&ahead, &line);) {
        int64_t number = 0;

        margin_peel(margin, &line, &number);
        if (!is_bare_number(line, &number)) {
            others += span_trim(line).size != 0;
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
