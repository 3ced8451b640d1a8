#include "unwrap.h"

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
    const struct span word = lex_word(&piece);
    const bool is_name_like = span_find_byte(word, '[') || span_find_byte(word, '(') ||
                              span_find(word, "::") || span_is(word, "const") ||
                              span_find_byte(word, '/');

    return line->longest_size >= NARROWEST_WRAP &&
           line->last_size + 1 + word.size >= line->longest_size &&
           (is_name_like || has_open_bracket(name) || !span_find_byte(name, ':') ||
            line->has_seen_wrapping);
}

/* A terminal breaks a line in mid-word, and always at its full width. */
static bool was_cut_in_a_word(const struct whole_line *line, struct span name, struct span piece)
{
    return line->last_size == line->longest_size && piece.data[0] != '[' &&
           !has_open_bracket(name) && !span_ends(name, ",") && !span_is(piece, "const");
}

static bool join(struct whole_line *line, const struct paste_line *piece, const char *gap)
{
    put_string(&line->text, gap);
    put_span(&line->text, piece->body);
    line->last_size = piece->text.size;
    line->has_seen_wrapping = true;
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

    const int kind = report_grammar.classify(text, line->grammar);
    const bool is_listed = grammar->section == SECTION_LISTING;

    if (continues_events(line, kind, piece) ||
        (is_loose && !(is_listed && kind) && is_only_cells(text)))
        return join(line, piece, " ");
    if (kind != LINE_ROW || piece->kind || is_listed)
        return false;
    if (span_is(grammar->text, "PROGRAM"))
        return join(line, piece, " ");
    if (span_starts(grammar->text, TOTALS_NAME) ||
        !continues_name(line, grammar->text, piece->body))
        return false;
    line->is_doubtful = true;
    return join(line, piece, was_cut_in_a_word(line, grammar->text, piece->body) ? "" : " ");
}

void whole_line_restart(struct whole_line *line, const struct paste_line *piece, uint64_t number,
                        int kind)
{
    buffer_set(&line->text, piece->is_elision ? SPAN("") : piece->body);
    line->number = number;
    line->last_size = piece->text.size;
    line->follows_rule = kind == LINE_RULE;
    line->is_doubtful = false;
    /* A rule has no blank to wrap at, so it says nothing about the width. */
    if (piece->kind != LINE_RULE && piece->text.size > line->longest_size)
        line->longest_size = piece->text.size;
}
