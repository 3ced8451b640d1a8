#include "cg-sort/printed/wrap.h"

#include "text/lex.h"

enum { NARROWEST_WRAP = 50, LONGEST_WRAPPED = 16 * 1024 };

static bool has_open_bracket(struct span name)
{
    size_t opened = 0, closed = 0;

    for (size_t i = 0; i < name.size; i++) {
        opened += name.data[i] == '(' || name.data[i] == '[';
        closed += name.data[i] == ')' || name.data[i] == ']';
    }
    return opened > closed;
}

/* Prose may follow a row at once, so the piece must not have fitted, and must belong to a name. */
static bool continues_name(const struct whole_line *line, struct span name, struct span piece)
{
    struct span rest = piece;
    const struct span word = lex_word(&rest);
    const bool is_tail = line->last_size == line->longest_size && rest.size == 0 &&
                         !(word.data[0] >= 'A' && word.data[0] <= 'Z');

    if (span_starts(piece, "[/") && span_ends(piece, "]"))
        return true;
    if (line->longest_size < NARROWEST_WRAP || line->last_size + 1 + word.size < line->longest_size)
        return false;
    if (is_only_cells(piece))
        return is_tail && word.size == 1;
    return is_tail || line->has_seen_wrapping || has_open_bracket(name) || word.data[0] == '[' ||
           span_find(word, "::") || span_is(word, "const");
}

/* A terminal always breaks at its full width; mail only in a word that fills the line. */
static bool was_cut_in_a_word(const struct whole_line *line, const struct paste_line *piece)
{
    if (piece->indent > line->least_indent || piece->body.data[0] == '[' ||
        span_starts(piece->body, "const"))
        return false;
    if (line->is_one_word)
        return line->last_size >= line->longest_size && !span_ends(buffer_span(&line->text), ",");
    return line->last_size == line->longest_size && !line->wraps_at_words;
}

static void measure(struct whole_line *line, const struct paste_line *piece)
{
    line->last_size = piece->text.size;
    line->is_one_word = !span_find_byte(piece->body, ' ');
    if (piece->body.size && (piece->indent < line->least_indent || !line->longest_size))
        line->least_indent = piece->indent;
    /* A line without a blank to wrap at says nothing about the width. */
    if (!line->is_one_word && piece->text.size > line->longest_size)
        line->longest_size = piece->text.size;
}

static bool join(struct whole_line *line, const struct paste_line *piece, bool has_gap)
{
    line->wraps_at_words |= line->last_size + 1 < line->longest_size &&
                            is_letter(piece->body.data[0]) &&
                            !is_only_cells(buffer_span(&line->text));
    line->has_seen_wrapping = true;
    put_string(&line->text, has_gap ? " " : "");
    put_span(&line->text, piece->body);
    measure(line, piece);
    return true;
}

static bool continues_events(const struct whole_line *line, int kind,
                             const struct paste_line *piece)
{
    const struct span text = buffer_span(&line->text);

    if (kind == LINE_FIELD)
        return line->grammar->field == FIELD_EVENTS && !piece->kind && could_be_events(piece->body);
    return !kind && (line->follows_rule || span_ends(text, "_")) && could_be_events(text) &&
           (piece->kind == LINE_HEADING || (!piece->kind && could_be_events(piece->body)));
}

bool whole_line_extend(struct whole_line *line, const struct paste_line *piece)
{
    const struct span text = buffer_span(&line->text);
    const struct grammar *grammar = line->grammar;
    const bool is_loose = !piece->kind || (piece->kind == LINE_ROW && !grammar->width);

    if (!text.size || text.size > LONGEST_WRAPPED || !piece->body.size || piece->is_elision ||
        (!is_loose && piece->kind != LINE_HEADING))
        return false;

    const int kind = classify_line(text, line->grammar);
    const bool is_listed = grammar->section == SECTION_LISTING;

    if (continues_events(line, kind, piece) ||
        (is_loose && !(is_listed && kind) && is_only_cells(text)))
        return join(line, piece, true);
    if (kind != LINE_ROW || piece->kind || is_listed)
        return false;
    if (span_is(grammar->text, "PROGRAM"))
        return join(line, piece, true);
    if (span_starts(grammar->text, TOTALS_NAME) ||
        !continues_name(line, grammar->text, piece->body))
        return false;
    line->is_doubtful = true;
    return join(line, piece, !was_cut_in_a_word(line, piece));
}

void whole_line_restart(struct whole_line *line, const struct paste_line *piece, uint64_t number,
                        int kind)
{
    buffer_set(&line->text, piece->is_elision ? SPAN("") : piece->body);
    line->number = number;
    line->follows_rule = kind == LINE_RULE;
    line->is_doubtful = false;
    measure(line, piece);
}
