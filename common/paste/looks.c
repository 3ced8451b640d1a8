#include "paste/looks.h"

#include "base/memory.h"
#include "text/lex.h"

bool is_number_word(struct span word)
{
    lex_run(&word, "([<>-+|");
    if (!lex_run(&word, DIGITS).size)
        return span_is(word, "nan") || span_is(word, "inf") || span_starts(word, "n/a");
    if (span_is(word, ",")) /* a list's */
        return false;
    lex_run(&word, DIGITS ".,/+%B)]");
    return word.size == 0;
}

/* A number that is more than a template's argument or a count in prose. */
static bool is_figure(struct span word)
{
    if (!is_number_word(word))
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
        if (!is_number_word(word) && !span_is(word, "("))
            break;
        points += is_figure(word) ? 2 : 1;
    }
    return points >= 4;
}

bool looks_like_damaged_row(struct span text)
{
    enum { MOST_STRAY_WORDS = 2 };

    for (int i = 0; i <= MOST_STRAY_WORDS && text.size; i++, lex_word(&text))
        if (looks_like_row(text))
            return true;
    return false;
}

bool looks_reflowed(struct span text)
{
    enum { MOST_NUMBERS = 10 };
    size_t runs = 0, run = 0, numbers = 0;

    for (struct span word; (word = lex_word(&text)).size;) {
        run = is_number_word(word) ? run + is_figure(word) : 0;
        numbers += is_number_word(word);
        runs += (run == 2 && is_figure(word)) || (span_starts(word, "-----") && text.size);
    }
    return runs >= 2 || (runs && numbers > MOST_NUMBERS);
}

bool is_plain_word(struct span word)
{
    lex_char(&word, '(');
    if (!lex_run(&word, LETTERS "'").size)
        return false;
    lex_run(&word, ".,:!?)");
    return word.size == 0;
}

bool has_small_word(struct span text)
{
    for (struct span word; (word = lex_word(&text)).size;)
        if (lex_run(&word, LOWER_CASE).size > 1 && word.size == 0)
            return true;
    return false;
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
