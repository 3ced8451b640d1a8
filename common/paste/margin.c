#include "paste/margin.h"

#include "base/utf8.h"
#include "text/lex.h"

/* The classes of token. Any other is a mark that stands for itself. */
enum { NUMBER = '9', FIGURE = 'f', CLOCK = 't', WORD = 'w', BRACKETED = 'b' };

enum { LONGEST_BRACKETED = 100, SURE_POINTS = 16, MOST_MISSES = 3 };

static bool is_word_byte(char byte)
{
    return is_letter(byte) || is_digit(byte) || byte == '_';
}

/* "12", "1.5" or "web_1". */
static char lex_alphanumeric(struct span *cursor)
{
    char class = NUMBER;
    size_t size = 0;

    for (; size < cursor->size; size++) {
        const char *at = cursor->data + size;

        if ((*at == '.' || *at == ',') && is_digit(at[-1]) && size + 1 < cursor->size &&
            is_digit(at[1]))
            class = class == WORD ? WORD : FIGURE;
        else if (!is_word_byte(*at))
            break;
        else if (!is_digit(*at))
            class = WORD;
    }
    lex_take(cursor, size);
    return class;
}

/* What is in brackets, such as a thread or an author, varies most, so it is one token. */
static bool lex_bracketed(struct span *cursor)
{
    static const char pairs[] = "[]()<>";
    const char *pair = memchr(pairs, cursor->data[0], sizeof pairs - 1);
    const char *end = pair && (pair - pairs) % 2 == 0 && !span_starts(*cursor, "< ")
                          ? span_find_byte(span_take(*cursor, LONGEST_BRACKETED), pair[1])
                          : NULL;

    if (end)
        *cursor = span_between(end + 1, span_end(*cursor));
    return end != NULL;
}

/* The cursor is not empty, nor at a blank. `before` has the classes of the tokens so far. */
static char lex_token(struct span *cursor, struct span before)
{
    uint32_t character;

    if (is_word_byte(cursor->data[0])) {
        const char class = lex_alphanumeric(cursor);

        return (char)(class != WORD && (span_ends(before, "9:") || span_ends(before, "t:"))
                          ? CLOCK
                          : class);
    }
    if (lex_bracketed(cursor))
        return BRACKETED;

    const size_t size = utf8_decode(*cursor, &character);
    const char mark = span_end(lex_take(cursor, size ? size : 1))[-1];

    return (char)(mark == '-' ? ':'
                              : mark); /* grep has the one for context, the other for a match */
}

/* A margin ends with one blank; further blanks are the report's own. A quote has its partner. */
static struct span after_margin(const struct margin *margin, struct span rest)
{
    if (margin->shape[margin->size - 1] != '"')
        return span_drop(rest, is_blank(lex_peek(rest)));
    for (size_t i = 0; i < rest.size; i++) {
        const struct span end = span_drop(rest, i);

        if (span_starts(end, "\"") || span_starts(end, "\\n\"") || span_starts(end, "\\r\\n\""))
            return span_take(rest, i);
        i += rest.data[i] == '\\';
    }
    return rest;
}

bool margin_peel(const struct margin *margin, struct span *line, int64_t *number)
{
    struct span rest = *line;
    size_t count = 0;

    for (; count < margin->size && (lex_blanks(&rest), rest.size); count++) {
        struct span token = rest;

        if (lex_token(&rest, (struct span){margin->shape, count}) != margin->shape[count])
            return false;
        if (margin->shape[count] == NUMBER)
            lex_count(&token, number);
    }
    if (margin->size)
        *line = after_margin(margin, rest);
    return true;
}

int margin_widen(struct margin *margin, struct span *rest, const struct parser *parser)
{
    while (margin->size < MOST_MARGIN_TOKENS && (lex_blanks(rest), rest->size)) {
        const char first = rest->data[0];

        margin->shape[margin->size] = lex_token(rest, (struct span){margin->shape, margin->size});
        margin->size++;
        /* Not within a rule, a name or a signed number. */
        if (lex_peek(*rest) == first || (first == '.' && !is_blank(lex_peek(*rest))) ||
            (is_word_byte(first) && !is_blank(lex_peek(*rest)) && !(lex_peek(*rest) & 0x80)))
            continue;

        const int kind = parser_classify(parser, after_margin(margin, *rest));

        if (kind)
            return kind;
    }
    return 0;
}

static int points(const struct parser *parser, struct span text)
{
    const int kind = parser_classify(parser, text);

    return parser_is_sure(parser, kind) ? SURE_POINTS : kind != 0;
}

/* A bare number might be a column of costs, but those fall where line numbers and times rise. */
static bool falls(const struct margin *margin, struct span line, struct span text, double *last)
{
    const char class = (char)(margin->size ? margin->shape[margin->size - 1] : 0);
    struct span prefix = span_take(line, line.size - text.size), word = {0};
    struct decimal number;
    const double before = *last;

    while ((class == NUMBER || class == FIGURE) && span_trim(prefix).size)
        word = lex_word(&prefix);
    if (!lex_decimal(&word, ".", &number))
        return false;
    *last = decimal_to_double(number);
    return word.size || *last < before;
}

struct margin_score margin_score(struct margin *margin, const struct margin *current,
                                 struct span line, struct span ahead, const struct parser *parser)
{
    struct margin_score score = {0}, alone = {0};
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
            (has_margin && falls(margin, line, text, &last))) {
            score.gain -= has_margin && before == SURE_POINTS;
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
        alone = has_tie ? alone : score;
    } while (misses < MOST_MISSES && lex_line(&ahead, &line));
    margin->is_numbered = steps > leaps;
    /* Where a line fits both, this one may be eating its costs, unless those count the lines. */
    score.gain += margin->is_numbered && steps >= 2;
    return has_tie && margin->size && !(margin->is_numbered && margin->size > current->size)
               ? alone
               : score;
}
