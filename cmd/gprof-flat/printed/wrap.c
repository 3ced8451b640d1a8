#include "gprof-flat/printed/wrap.h"

#include "text/lex.h"

/* Only so much of a name is looked at for each line, so that joining takes linear time. */
enum { TAIL_SIZE = 4096 };

void open_row_start(struct open_row *row, enum gprof_line_kind kind, uint64_t line,
                    struct span body, struct span name)
{
    buffer_set(&row->text, body);
    *row = (struct open_row){kind, line, row->text, (size_t)(name.data - body.data),
                             .sure_size = body.size};
}

static bool has_any(struct span text, const char *bytes)
{
    for (; *bytes; bytes++)
        if (span_find_byte(text, *bytes))
            return true;
    return false;
}

bool has_open_bracket(struct span name)
{
    const bool is_operator = span_find(name, "operator") != NULL;
    ptrdiff_t depth = 0;

    for (size_t i = 0; i < name.size; i++) {
        const char byte = name.data[i];

        depth += byte == '(' || byte == '[' || (byte == '<' && !is_operator);
        depth -= byte == ')' || byte == ']' || (byte == '>' && !is_operator);
    }
    return depth > 0;
}

/* A row of GNU's flat profile has no index to end it, so the look of the text must decide. */
static bool surely_goes_on(struct span name, struct span next)
{
    struct span rest = next;
    const struct span word = lex_word(&rest);

    if (name.size == 0 || has_open_bracket(name) || parse_label(next).index)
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

bool open_row_join(struct open_row *row, struct span next)
{
    struct span name = span_trim(span_drop(buffer_span(&row->text), row->name_start));

    if (name.size > TAIL_SIZE)
        name = span_drop(name, name.size - TAIL_SIZE);

    const bool is_sure = row->sure_size == row->text.size && surely_goes_on(name, next);
    const bool needs_blank = !is_broken_word(name, next);

    row->has_joined_name |= name.size && parse_label(next).name.size;
    put_string(&row->text, needs_blank ? " " : "");
    put_span(&row->text, next);

    const bool is_complete = parse_label(buffer_span(&row->text)).index != 0;

    if (is_sure || is_complete)
        row->sure_size = row->text.size;
    return is_complete;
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
