#include "paste/markup/hunks.h"

#include "paste/looks.h"

/* Not that of a file that is new or gone, whose signs are a mere margin. */
static bool is_hunk_heading(struct span line)
{
    return span_starts(line, "@@ -") && !span_find(line, "-0,0 ") && !span_find(line, "+0,0 ");
}

/* A sign, a number and, at the end, a name. Returns the name, or nothing. */
static struct span name_of_changed_row(struct span line, char sign)
{
    struct span name = {0};

    if (!lex_char(&line, sign) || lex_peek(line) == '>' || !is_number_word(lex_word(&line)))
        return name;
    for (struct span word; (word = lex_word(&line)).size;)
        name = word;
    return strchr(DIGITS "+-*", lex_peek(name)) ? SPAN("") : name;
}

/*
 * Without a heading, it takes a row that another replaces; perf's viewer has signs before shares.
 */
static bool opens_diff(struct span line, struct span ahead)
{
    enum { MOST_REMOVED = 50 };
    const struct span name = name_of_changed_row(line, '-');
    struct span next = line, rest = span_drop(line, line.size != 0);

    if (!name.size)
        return is_hunk_heading(line);
    for (int i = 0; i < MOST_REMOVED && lex_peek(next) == '-' && lex_line(&ahead, &next); i++)
        continue;

    const struct span other = name_of_changed_row(next, '+');

    return other.size && (span_equal(name, other) || !span_ends(lex_word(&rest), "%"));
}

void hunks_close(struct hunks *diff, struct buffer *out)
{
    put_string(out, FENCE "\n");
    put_span(out, buffer_span(&diff->new_side));
    put_string(out, FENCE "\n");
    diff->new_side.size = 0;
    diff->is_open = false;
}

bool hunks_take(struct hunks *diff, struct span line, struct span ahead, struct buffer *out)
{
    const char sign = lex_peek(line);
    const bool was_open = diff->is_open;

    if (was_open &&
        (!strchr(" -+@\\", sign) || (span_starts(line, "--- ") && span_starts(ahead, "+++ "))))
        hunks_close(diff, out);
    else
        diff->is_open = was_open || opens_diff(line, ahead);
    if (!diff->is_open) {
        put_span(out, line);
        return true;
    }
    line = sign == '@' ? SPAN("...") : span_drop(line, line.size != 0);
    if (sign == '\\' || (sign == '@' && !was_open))
        return false;
    if (sign != '-') {
        put_span(&diff->new_side, line);
        put_char(&diff->new_side, '\n');
    }
    if (sign != '+')
        put_span(out, line);
    return sign != '+';
}

void split_flat_diff(struct span text, struct buffer *out)
{
    for (const char *end; (end = span_find(text, " +"));) {
        put_span(out, span_between(text.data, end));
        put_char(out, '\n');
        text = span_between(end + strlen(" +"), span_end(text));
    }
    put_span(out, text);
}
