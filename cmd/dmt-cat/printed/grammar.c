#include "dmt-cat/printed/grammar.h"

#include "text/lex.h"

enum { SHORTEST_RULE = 20, LONGEST_TAG = 256 };

/* Skips blanks and tags. Never call it at a name, which may be <init>. */
static void lex_markup(struct span *cursor)
{
    for (lex_blanks(cursor); lex_peek(*cursor) == '<'; lex_blanks(cursor)) {
        const char *end = span_find_byte(span_take(*cursor, LONGEST_TAG), '>');

        if (!end)
            return;
        *cursor = span_between(end + 1, span_end(*cursor));
    }
}

static bool at_word_end(struct span cursor)
{
    return cursor.size == 0 || is_blank(cursor.data[0]) || cursor.data[0] == '<';
}

static bool lex_time(struct span *cursor, int64_t *time)
{
    lex_blanks(cursor);
    return lex_count(cursor, time) && at_word_end(*cursor);
}

bool lex_percentage(struct span *cursor, struct decimal *share)
{
    struct span rest = *cursor;

    lex_blanks(&rest);
    if (lex_literal(&rest, "nan") || lex_literal(&rest, "-nan") || lex_char(&rest, '-'))
        *share = (struct decimal){UNKNOWN, 0};
    else if (!lex_decimal(&rest, ".,", share) || share->scale == 0)
        return false;
    lex_char(&rest, '%');
    if (!at_word_end(rest))
        return false;
    *cursor = rest;
    return true;
}

static bool lex_percentages(struct span *cursor, int count)
{
    struct decimal share;

    while (count && lex_percentage(cursor, &share))
        count--;
    return count == 0;
}

static bool lex_index(struct span *cursor, uint32_t *index)
{
    struct span rest = *cursor;
    int64_t value;

    lex_markup(&rest);
    if (!lex_char(&rest, '[') || !lex_count(&rest, &value) || value >= NO_ID ||
        !lex_char(&rest, ']'))
        return false;
    lex_literal(&rest, "</a>");
    *index = (uint32_t)value;
    *cursor = rest;
    return true;
}

/* "3+0" or "1/3". dmtracedump counts in 32 bits, so sums of these cannot overflow. */
static bool lex_calls(struct span *cursor, char mark, int64_t *calls)
{
    struct span rest = *cursor;

    lex_blanks(&rest);
    if (!lex_count(&rest, &calls[0]) || !lex_char(&rest, mark) || !lex_count(&rest, &calls[1]) ||
        !at_word_end(rest) || (calls[0] | calls[1]) > UINT32_MAX)
        return false;
    *cursor = rest;
    return true;
}

static enum trace_line_kind with_text(enum trace_line_kind kind, struct span rest,
                                      struct trace_line *parsed)
{
    if (span_ends(rest, "</div>"))
        rest.size -= strlen("</div>");
    parsed->text = span_trim(rest);
    return kind;
}

/* The rows that start with a time. */
static enum trace_line_kind classify_timed(struct span rest, struct trace_line *parsed)
{
    if (!lex_time(&rest, &parsed->time))
        return LINE_OTHER;

    const struct span figures = rest;

    if (lex_time(&rest, &parsed->inclusive))
        return lex_percentages(&rest, 2) && lex_calls(&rest, '+', parsed->calls) &&
                       lex_index(&rest, &parsed->index)
                   ? with_text(LINE_MEMBER, rest, parsed)
                   : LINE_OTHER;
    rest = figures;
    if (!lex_percentages(&rest, 2))
        return LINE_OTHER;
    if (lex_index(&rest, &parsed->index))
        return with_text(LINE_EXCLUSIVE, rest, parsed);
    if (lex_calls(&rest, '+', parsed->calls))
        return lex_index(&rest, &parsed->index) ? LINE_OTHER : with_text(LINE_GROUP, rest, parsed);
    return with_text(LINE_THREAD, figures, parsed);
}

/* The rows of a method's block. */
static enum trace_line_kind classify_block_row(struct span rest, struct trace_line *parsed)
{
    parsed->kind = lex_percentages(&rest, 1) ? PLAIN : RECURSIVE;
    if (parsed->kind == PLAIN && lex_keywords(&rest, "excl"))
        return lex_time(&rest, &parsed->time) && rest.size == 0 ? LINE_OUTER_SELF : LINE_OTHER;
    if (!lex_index(&rest, &parsed->index))
        return LINE_OTHER;
    if (lex_calls(&rest, '/', parsed->calls))
        return lex_time(&rest, &parsed->time) ? with_text(LINE_RELATIVE, rest, parsed) : LINE_OTHER;
    return parsed->kind == RECURSIVE && lex_percentages(&rest, 1) &&
                   lex_calls(&rest, '+', parsed->calls) && lex_time(&rest, &parsed->time)
               ? with_text(LINE_INCLUSIVE, rest, parsed)
               : LINE_OTHER;
}

static enum trace_line_kind classify_labelled(struct span rest, struct trace_line *parsed)
{
    if (lex_keywords(&rest, "Total cycles:"))
        return lex_time(&rest, &parsed->time) ? LINE_TOTAL : LINE_OTHER;
    if (lex_keywords(&rest, "Total waiting cycles:"))
        return lex_time(&rest, &parsed->time) ? LINE_FILTER_TOTAL : LINE_OTHER;
    if (lex_keywords(&rest, "Filter:"))
        return with_text(LINE_FILTER, rest, parsed);
    if (lex_keywords(&rest, "index %/total %/self"))
        return LINE_INCLUSIVE_HEADING;
    if (lex_keywords(&rest, "Cycles %/total Cumul.%"))
        return LINE_GROUP_HEADING;
    if (lex_keywords(&rest, "Details:") || lex_keywords(&rest, "Waiting cycles %"))
        return LINE_DECORATION;
    if (!lex_keywords(&rest, "Usecs self % sum %"))
        return LINE_OTHER;
    return span_is(span_trim(rest), "Method") ? LINE_EXCLUSIVE_HEADING
                                              : with_text(LINE_THREAD_HEADING, rest, parsed);
}

static bool is_rule_of(struct span text, const char *mark)
{
    return lex_run(&text, mark).size >= SHORTEST_RULE && text.size == 0;
}

static bool is_overflowing_row(struct span text)
{
    const bool has_index = span_find_byte(text, '[') != NULL;
    int64_t count;

    for (struct span word; has_index && (word = lex_word(&text)).size;) {
        struct span after = word;

        if (lex_run(&after, DIGITS).size == word.size && !lex_count(&word, &count))
            return true;
    }
    return false;
}

int classify_line(struct span body, void *context)
{
    struct span rest = body;
    enum trace_line_kind kind;

    *(struct trace_line *)context = (struct trace_line){0};
    lex_markup(&rest);
    if (rest.size == 0 || is_rule_of(rest, "+") || is_rule_of(rest, "="))
        return LINE_DECORATION;
    if (is_rule_of(rest, "-"))
        return LINE_RULE;
    if ((kind = classify_labelled(rest, context)) || (kind = classify_block_row(rest, context)) ||
        (kind = classify_timed(rest, context)))
        return (int)kind;
    /* On the page, a group has a sign that folds it. */
    if (lex_char(&rest, '+') || lex_char(&rest, '-')) {
        lex_markup(&rest);
        if (classify_timed(rest, context) == LINE_GROUP)
            return LINE_GROUP;
    }
    return is_overflowing_row(body) ? LINE_OVERFLOW : LINE_OTHER;
}

struct method_name parse_method_name(struct span text)
{
    struct method_name name = {.class = text};
    const char *end = span_find(text, " (");

    /* Only the textual traces have signatures without parentheses. */
    if (!end)
        end = span_find_byte(text, ' ');

    const char *dot = end ? span_find_last_byte(span_between(text.data, end), '.') : NULL;

    if (!end || (!dot && end[1] != '('))
        return name;
    name.class = span_between(text.data, dot ? dot : end);
    if (dot)
        name.method = span_between(dot + 1, end);
    text = span_between(end, span_end(text));
    name.signature = lex_word(&text);
    name.file = span_trim(text);
    return name;
}

static bool is_signature_whole(struct span signature)
{
    const char *close = span_find_byte(signature, ')');

    if (!close)
        return false;
    signature = span_between(close + 1, span_end(signature));
    lex_run(&signature, "[");
    return lex_peek(signature) == 'L' ? span_ends(signature, ";") : signature.size != 0;
}

static bool is_one_word(struct span text)
{
    return !span_find_byte(text, ' ') && !span_find_byte(text, '\t');
}

enum continuation method_name_continues(struct span text, struct span next)
{
    const struct method_name name = parse_method_name(text);

    if (text.size == 0 || (name.signature.size == 0 && span_starts(next, "(")))
        return span_starts(text, "(") ? ENDS : NEXT_FIELD;
    if (name.signature.size == 0)
        return text.data[0] != '(' && (span_find(next, " (") || is_one_word(next)) ? GOES_ON_IN_WORD
                                                                                   : ENDS;
    if (!is_signature_whole(name.signature) && !span_is(name.signature, "()"))
        return GOES_ON_IN_WORD;
    if (!is_one_word(next) || span_ends(name.file, ".java") || span_ends(name.file, ".kt"))
        return ENDS;
    if (name.file.size)
        return span_ends(next, "a") || span_ends(next, "t") ? GOES_ON_IN_WORD : ENDS;
    return span_ends(next, ".java") || span_ends(next, ".kt") || span_is(next, "SourceFile")
               ? NEXT_FIELD
               : ENDS;
}
