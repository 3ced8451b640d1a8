#include "paste/note.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "text/lex.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LETTERS LOWER_CASE CAPITALS

/* A note is looked for so far from a line's end, and tried at so many places. */
enum { LONGEST_TAIL = 1024, MOST_TRIES = 4 };

static bool is_made_of(struct span word, const char *bytes)
{
    return lex_run(&word, bytes).size && word.size == 0;
}

/* A dash, an arrow, a shape or an emoji; not the lines of a box. */
static bool starts_with_symbol(struct span word)
{
    uint32_t code = 0;

    return lex_peek(word) & 0x80 && utf8_decode(word, &code) &&
           (code == 0x2013 || code == 0x2014 || (code >= 0x2190 && code <= 0x21ff) ||
            (code >= 0x25a0 && code <= 0x2bff) || code >= 0x1f300);
}

/* "12", "(1.5%)", "->3,000"; the words of a row before its name. */
static bool is_number(struct span word)
{
    lex_run(&word, "([<>-+|");
    if (!lex_run(&word, DIGITS).size || span_is(word, ","))
        return false;
    lex_run(&word, DIGITS ".,/+%B)]");
    return word.size == 0;
}

/* One of those that is more than a template's argument or a count in prose. */
static bool is_figure(struct span word)
{
    if (!is_number(word))
        return false;
    lex_run(&word, "([<>-+|");
    lex_run(&word, DIGITS);
    return word.size > 1 ? is_digit(word.data[1]) || word.data[0] == '%' || word.data[0] == 'B'
                         : word.size && strchr("%]", word.data[0]);
}

bool looks_like_row(struct span text)
{
    size_t points = 0;

    lex_run(&text, "<>|( \t");
    for (struct span word; points < 4 && (word = lex_word(&text)).size;) {
        if (span_starts(word, "0x"))
            return points >= 2;
        if (!is_number(word) && !span_is(word, "("))
            break;
        points += is_figure(word) ? 2 : 1;
    }
    return points >= 4;
}

bool looks_reflowed(struct span text)
{
    enum { MOST_NUMBERS = 10 };
    size_t runs = 0, run = 0, numbers = 0;

    for (struct span word; (word = lex_word(&text)).size;) {
        run = is_number(word) ? run + is_figure(word) : 0;
        numbers += is_number(word);
        runs += (run == 2 && is_figure(word)) || (span_starts(word, "-----") && text.size);
    }
    return runs >= 2 || (runs && numbers > MOST_NUMBERS);
}

static bool is_plain_word(struct span word)
{
    lex_char(&word, '(');
    if (!lex_run(&word, LETTERS "'").size)
        return false;
    lex_run(&word, ".,:!?)");
    return word.size == 0;
}

bool is_prose(struct span text)
{
    const bool ends_sentence = text.size && strchr(".:!?", span_end(text)[-1]);
    const bool is_capital = lex_peek(text) >= 'A' && lex_peek(text) <= 'Z';
    size_t run = 0;

    for (struct span word; run + ends_sentence + is_capital < 3 && (word = lex_word(&text)).size;)
        run = is_plain_word(word) && !is_one_of(word, "const unsigned long int char void") ? run + 1
                                                                                           : 0;
    return run + ends_sentence + is_capital >= 3;
}

bool is_elision(struct span body)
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
    lex_run(&rest, lex_peek(opening) == '.' ? "" : "])>"); /* "...)" ends a variadic function */
    return rest.size == 0 && body.size <= strlen("[ ...... ]") && span_find(opening, "...");
}

/* "<--", "<==", "^^^", "(!)"; but not Go's "<-chan". */
static bool points_back(struct span word)
{
    struct span rest = word;
    const struct span arrow = lex_run(&rest, "<-=~");

    if (lex_peek(arrow) == '<')
        return arrow.size > 2 || (arrow.size == 2 && rest.size == 0);
    return starts_with_symbol(word) || span_starts(word, "^^") || span_starts(word, "^-") ||
           span_starts(word, "^~") || span_starts(word, "!!") || span_starts(word, "(!") ||
           is_made_of(word, "^!");
}

/* "-->", "=>", ">>>" */
static bool points_on(struct span word, size_t shortest)
{
    return (word.size >= shortest && span_ends(word, ">") && is_made_of(word, "-=~>")) ||
           (starts_with_symbol(word) && word.size <= 2 * sizeof(uint32_t));
}

/* Names have no wide gaps, so words after one are the poster's; but not "SourceFile". */
static bool is_remark(struct span text)
{
    const struct span word = lex_word(&text), next = lex_word(&text);
    struct span rest = word;
    const size_t capitals = lex_run(&rest, CAPITALS).size;

    lex_run(&rest, LOWER_CASE "'(");
    if (!is_plain_word(word) || is_letter(lex_peek(rest)))
        return false;
    return next.size ? is_letter(next.data[0]) || is_digit(next.data[0])
                     : rest.size || (capitals > 2 && capitals == word.size);
}

/* `rest` starts with `word`. */
static bool starts_note(struct span before, struct span word, struct span rest, bool is_spaced)
{
    const bool is_apart = word.data - span_end(before) > 1 || word.data[-1] == '\t';
    const bool follows_name = !is_number(before) || span_ends(before, "]");

    if (is_letter(word.data[0]) && !is_apart)
        return false;
    if (span_ends(before, "operator") || (is_spaced && strchr(":%", span_end(before)[-1])))
        return false;
    if (points_on(word, 3) && !follows_name && !is_spaced && !span_starts(word, "\u2190"))
        return false;
    if (points_back(word) || points_on(word, 3) ||
        (is_made_of(word, "*") && (word.size > 2 || word.size == rest.size)))
        return true;
    if (is_spaced)
        return is_apart && is_made_of(rest, LETTERS " '?!()") && is_prose(rest);
    return follows_name && (is_one_of(word, "# -- ; /*") || span_starts(word, "//") ||
                            (is_apart && (is_remark(rest) || points_on(word, 2))));
}

bool ends_plainly(struct span row)
{
    const char *blank = span_find_last_byte(row, ' ');
    const bool has_index = blank && blank[1] == '[';

    if (has_index)
        blank = span_find_last_byte(span_between(row.data, blank), ' ');
    if (!blank || blank - row.data < 2 || blank[-1] != ' ' || !is_letter(blank[1]))
        return false;
    return has_index ||
           (is_digit(blank[-2]) && blank[1] >= 'a' && !strchr("!?", span_end(row)[-1]));
}

/* A row's name and what follows it, from the word before: all after the last padded number. */
static struct span tail_of(struct span line)
{
    const char *at = span_end(line), *const start = at - span_take(line, LONGEST_TAIL).size;

    while (at - start > 2 && !(at[-1] == ' ' && at[-2] == ' '))
        at--;
    while (at > start && is_blank(at[-1]))
        at--;
    while (at > start && !is_blank(at[-1]))
        at--;
    return is_digit(*at) || at == start ? span_between(at, span_end(line))
                                        : span_between(start, span_end(line));
}

struct span without_note(struct span line, int *found, const struct parser *parser)
{
    const int kind = *found;
    const bool is_spaced = !kind || parser->grammar->spaced & KIND_BIT(kind);
    struct span rest = tail_of(line), before = lex_word(&rest);
    int tries = 0;

    for (struct span word; tries < MOST_TRIES && (word = lex_word(&rest)).size; before = word) {
        /* Where a row ends in a number, any word after that is a note. */
        if (!starts_note(before, word, span_between(word.data, span_end(line)), is_spaced) &&
            (kind || !is_number(before) || is_number(word) || !looks_like_row(line)))
            continue;

        const struct span shorter = span_between(line.data, span_end(before));
        *found = parser_classify(parser, shorter);
        /* After a word, more words are no note where the grammar has taken any words. */
        const bool is_doubtful = is_spaced && is_plain_word(before) && is_plain_word(word);

        if (parser_is_sure(parser, kind)
                ? *found == kind
                : parser_is_sure(parser, *found) || (kind && *found == kind && !is_doubtful))
            return shorter;
        tries++;
    }
    if (tries)
        *found = parser_classify(parser, line);
    return line;
}

bool is_only_note(struct span line)
{
    const struct span word = lex_word(&line);

    return word.size && points_back(word);
}

bool blank_out_arrow(struct span line, int kind, const struct parser *parser, struct buffer *out)
{
    enum { MOST_WORDS = 16 };
    struct span rest = kind ? tail_of(line) : line, word = {0};
    const char *label = NULL;

    for (int i = 0; i < MOST_WORDS && !points_on(word, kind ? 3 : 2); i++) {
        if (kind && word.size && !is_number(word) && !span_is(word, "("))
            return false;
        label = !is_plain_word(word) ? NULL : label ? label : word.data;
        word = lex_word(&rest);
    }
    if (!points_on(word, 2) || rest.size == 0)
        return false;

    const char *start = label ? label : word.data;

    buffer_set(out, line);
    memset(out->data + (start - line.data), ' ', (size_t)(rest.data - start));
    if (parser_is_row(parser, parser_classify(parser, buffer_span(out))))
        return true;
    parser_classify(parser, line);
    return false;
}

bool runs_together(struct span row, int kind, const struct parser *parser)
{
    struct span rest = tail_of(row);

    for (struct span word; (word = lex_word(&rest)).size && rest.size > strlen(" [99999]");) {
        const bool ends_name = is_letter(word.data[0]) || span_ends(word, "]") ||
                               (word.data[0] == '(' && span_find_byte(word, ':'));

        if (!ends_name || !looks_like_row(rest))
            continue;

        const bool is_another = parser_classify(parser, rest) == kind;

        parser_classify(parser, row);
        return is_another || looks_reflowed(row);
    }
    return false;
}
