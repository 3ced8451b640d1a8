#include "gprof-flat/printed/wrap.h"

#include "text/lex.h"

static bool has_any(struct span text, const char *bytes)
{
    for (; *bytes; bytes++)
        if (span_find_byte(text, *bytes))
            return true;
    return false;
}

bool has_open_bracket(struct span name)
{
    return is_unclosed(name, '(', ')') || is_unclosed(name, '[', ']') ||
           (is_unclosed(name, '<', '>') && !span_find(name, "operator"));
}

/* A row of GNU's flat profile has no index to end it, so the look of the text must decide. */
static bool surely_goes_on(struct span name, struct span next)
{
    struct span rest = next;
    const struct span word = lex_word(&rest);

    if (has_open_bracket(name))
        return true;
    if (span_is(word, "const") || span_is(word, "[clone") || span_find(next, " @ "))
        return true;
    return !span_ends(name, ")") && (span_find(word, "::") || has_any(span_drop(word, 1), "(<"));
}

/* Where a name ends in the start of " <cycle 12>", or NULL. */
static const char *find_cycle_stump(struct span name)
{
    const char *start = span_find_last(name, " <");
    struct span stump = start ? span_between(start, span_end(name)) : SPAN("-");

    if (lex_literal(&stump, " <cycle "))
        lex_run(&stump, DIGITS);
    else if (span_equal(stump, span_take(SPAN(" <cycle"), stump.size)))
        return start;
    return stump.size ? NULL : start;
}

/* The same for " [12]". */
static const char *find_index_stump(struct span name)
{
    const char *start = span_find_last(name, " [");
    struct span stump = start ? span_between(start + 2, span_end(name)) : SPAN("-");

    lex_run(&stump, DIGITS);
    return stump.size ? NULL : start;
}

/* A terminal breaks lines anywhere: in an index, a cycle, or a name of C, which has no blanks. */
static bool is_broken_word(struct span name, struct span next)
{
    if (find_index_stump(name) || (find_cycle_stump(name) && !span_ends(name, "<cycle")))
        return true;
    next = parse_label(next).name;
    return name.size && next.size && !has_any(name, " (<:") && !has_any(next, " ([<:");
}

enum continuation name_continues(struct span name, struct span next, const struct wrap *wrap)
{
    const struct row_label label = parse_label(next);
    const bool is_sure = label.index || (!wrap->is_doubtful && surely_goes_on(name, next));

    if (is_broken_word(name, next))
        return is_sure || (find_index_stump(name) && span_ends(next, "]")) ? GOES_ON_IN_WORD
                                                                           : MAY_GO_ON_IN_WORD;
    if (name.size == 0 || label.name.size == 0)
        return NEXT_FIELD;
    return is_sure ? GOES_ON : MAY_GO_ON;
}

struct row_label mend_label(struct row_label label)
{
    const struct span name = label.name;
    const char *closing = span_find_last(name, "] ");

    if (closing) {
        const struct row_label before = parse_label(span_between(name.data, closing + 1));

        if (before.index && !has_open_bracket(before.name))
            return before;
    }

    if (find_index_stump(name))
        return parse_label(span_between(name.data, find_index_stump(name)));
    if (find_cycle_stump(name))
        label.name = span_between(name.data, find_cycle_stump(name));
    return label;
}
