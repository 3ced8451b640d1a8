#include "paste/margin.h"

#include "base/utf8.h"
#include "text/lex.h"

enum { LONGEST_BRACKETED = 100, SHORTEST_HASH = 7 };

static bool is_word_byte(char byte)
{
    return is_letter(byte) || is_digit(byte) || byte == '_';
}

/* "12", "1.5" or "web_1". A hash is a word even when it happens to lack letters. */
static char lex_alphanumeric(struct span *cursor)
{
    char class = MARGIN_NUMBER;
    size_t size = 0;

    for (; size < cursor->size; size++) {
        const char *at = cursor->data + size;

        if ((*at == '.' || *at == ',') && is_digit(at[-1]) && size + 1 < cursor->size &&
            is_digit(at[1]))
            class = class == MARGIN_WORD ? MARGIN_WORD : MARGIN_FIGURE;
        else if (!is_word_byte(*at))
            break;
        else if (!is_digit(*at))
            class = MARGIN_WORD;
    }
    lex_take(cursor, size);
    return (char)(class == MARGIN_NUMBER && size >= SHORTEST_HASH ? MARGIN_WORD : class);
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
        const bool is_clock = span_ends(before, "9:") || span_ends(before, "t:");

        return (char)(class != MARGIN_WORD && is_clock ? MARGIN_CLOCK : class);
    }
    if (lex_bracketed(cursor))
        return MARGIN_BRACKETED;

    const size_t size = utf8_decode(*cursor, &character);
    const char mark = span_end(lex_take(cursor, size ? size : 1))[-1];

    /* grep puts '-' after a context line's number, and ':' after a match's. */
    return (char)(mark == '-' ? ':' : mark);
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

/* The tokens from `first` to before `end`; a blank line may have been trimmed within them. */
static bool lex_field(struct span *cursor, const struct margin *margin, size_t first, size_t end,
                      int64_t *number)
{
    struct span rest = *cursor;

    for (size_t i = first; i < end && (lex_blanks(&rest), rest.size); i++) {
        struct span token = rest;

        if (lex_token(&rest, (struct span){margin->shape, i}) != margin->shape[i])
            return false;
        if (margin->shape[i] == MARGIN_NUMBER)
            lex_count(&token, number);
    }
    *cursor = rest;
    return true;
}

/* A logger's or a file's name has more or fewer parts from line to line, but ends alike. */
static bool lex_name_like(struct span *cursor, struct span shape)
{
    struct span rest = *cursor;
    bool has_word = false;
    char class = 0;

    for (lex_blanks(&rest); rest.size && !is_blank(rest.data[0]); has_word |= class == MARGIN_WORD)
        class = lex_token(&rest, SPAN(""));
    if (!has_word || !span_find_byte(shape, MARGIN_WORD) ||
        (class != span_end(shape)[-1] &&
         !(is_word_byte(class) && is_word_byte(span_end(shape)[-1]))))
        return false;
    *cursor = rest;
    return true;
}

bool margin_peel(const struct margin *margin, struct span *line, int64_t *number)
{
    struct span rest = *line;

    for (size_t first = 0, end = 1; first < margin->size; first = end++) {
        while (end < margin->size && !(margin->field_starts >> end & 1))
            end++;

        struct span exact = rest;
        const bool is_exact = lex_field(&exact, margin, first, end, number);
        const bool may_go_on =
            margin->shape[end - 1] == MARGIN_WORD && exact.size && !is_blank(exact.data[0]);

        if ((!is_exact || may_go_on) &&
            lex_name_like(&rest, (struct span){margin->shape + first, end - first}))
            continue;
        if (!is_exact)
            return false;
        rest = exact;
    }
    if (!margin->size)
        return true;
    rest = after_margin(margin, rest);
    while ((size_t)(rest.data - line->data) < margin->width && lex_char(&rest, ' '))
        continue;
    *line = rest;
    return true;
}

uint64_t margin_label(struct span prefix)
{
    uint64_t hash = 1;

    for (size_t i = 0; i < prefix.size; i++)
        if (is_letter(prefix.data[i]))
            hash = (hash + (uint64_t)prefix.data[i]) * FIBONACCI_HASH;
    return hash;
}

int margin_widen(struct margin *margin, struct span *rest, const struct parser *parser)
{
    for (bool follows_blank; margin->size < MOST_MARGIN_TOKENS &&
                             (follows_blank = lex_blanks(rest) != 0, rest->size);) {
        const char first = rest->data[0];

        margin->field_starts |= (uint64_t)follows_blank << margin->size;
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
