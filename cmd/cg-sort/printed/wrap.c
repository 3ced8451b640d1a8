/* Which lines of a report are the rest of the one before. */
#include "cg-sort/printed/reader.h"

#include "text/lex.h"

enum { NARROWEST_TERMINAL = 50 };

/*
 * Prose may follow a row at once, so the piece must not have fitted, and must belong to a name.
 * A terminal always breaks at its full width, and mail between words.
 */
static enum continuation name_continues(struct span name, const struct paste_line *next,
                                        const struct wrap *wrap)
{
    struct span rest = next->body;
    const struct span word = lex_word(&rest);
    const bool is_at_edge = wrap->width == wrap->widest;
    const bool is_tail = is_at_edge && !rest.size && !(word.data[0] >= 'A' && word.data[0] <= 'Z');

    if (span_starts(word, "[/") && span_ends(next->body, "]"))
        return GOES_ON;
    if (wrap->widest < NARROWEST_TERMINAL || !wrap->is_full ||
        (is_only_cells(next->body) && !(is_tail && word.size == 1)))
        return ENDS;
    if (word.data[0] == '[' || span_is(word, "const"))
        return GOES_ON;
    if (!is_tail && !wrap->joins && !is_unclosed(name, '(', ')') && !is_unclosed(name, '[', ']') &&
        !span_find(word, "::"))
        return ENDS;
    return is_at_edge && !wrap->word_joins && !span_starts(word, "const") &&
                   !span_starts(next->text, " ")
               ? GOES_ON_IN_WORD
               : GOES_ON;
}

enum continuation report_continues(const struct paste_line *line, const struct paste_line *next,
                                   const struct wrap *wrap)
{
    struct cg_report_reader *reader = wrap->reader;
    struct grammar *grammar = &reader->grammar;
    const int next_kind = next->body.size ? classify_line(next->body, grammar) : LINE_RULE;
    const bool is_loose = !next_kind || (next_kind == LINE_ROW && !grammar->width);

    if (!is_loose && next_kind != LINE_HEADING)
        return ENDS;

    const int kind = classify_line(line->body, grammar);
    const bool is_listed = grammar->section == SECTION_LISTING;
    const bool are_events = !next_kind && could_be_events(next->body);

    if (kind == LINE_FIELD)
        return grammar->field == FIELD_EVENTS && are_events ? NEXT_FIELD : ENDS;
    if (!kind && (reader->last_kind == LINE_RULE || span_ends(line->body, "_")) &&
        could_be_events(line->body) && (next_kind == LINE_HEADING || are_events))
        return NEXT_FIELD;
    if (is_loose && !(is_listed && kind) && is_only_cells(line->body))
        return NEXT_FIELD;
    if (kind != LINE_ROW || next_kind || is_listed || span_starts(grammar->text, TOTALS_NAME))
        return ENDS;
    return span_is(grammar->text, "PROGRAM") ? NEXT_FIELD
                                             : name_continues(grammar->text, next, wrap);
}
