#include "gprof-flat/printed/grammar.h"

#include "base/memory.h"
#include "text/lex.h"
#include "text/suffix.h"

/* For the few functions that every row goes through, so that the cursor stays in registers. */
#define HOT_PATH __attribute__((always_inline)) static inline

/* Takes the blanks after a field. False if the field has not ended here. */
HOT_PATH bool lex_field_end(struct span *cursor)
{
    const size_t spaces = lex_take(cursor, span_leading_spaces(*cursor)).size;

    return spaces + lex_blanks(cursor) || cursor->size == 0;
}

HOT_PATH bool lex_no_number(struct span *cursor, struct decimal *figure)
{
    struct span rest = *cursor;

    lex_char(&rest, '-');
    if (!(lex_literal(&rest, "nan") || lex_literal(&rest, "inf")) || !lex_field_end(&rest))
        return false;
    *figure = NO_FIGURE;
    *cursor = rest;
    return true;
}

/* A field with a decimal mark. lex_decimal takes more forms, and is too slow here. */
HOT_PATH bool lex_figure(struct span *cursor, struct decimal *figure)
{
    enum { MOST_DIGITS = 18, MOST_DECIMALS = 3 };
    const char *const start = cursor->data, *const end = span_end(*cursor), *next = start, *mark;
    uint64_t units = 0;

    for (; next != end && is_digit(*next); next++)
        units = units * 10 + (uint64_t)(*next - '0');
    if (next == start)
        return lex_no_number(cursor, figure);
    if (next == end || (*next != '.' && *next != ','))
        return false;
    for (mark = next++; next != end && is_digit(*next); next++)
        units = units * 10 + (uint64_t)(*next - '0');

    const ptrdiff_t decimals = next - mark - 1;
    struct span rest = span_between(next, end);

    if (decimals == 0 || decimals > MOST_DECIMALS || next - start - 1 > MOST_DIGITS ||
        !lex_field_end(&rest))
        return false;
    *figure = (struct decimal){(int64_t)units, (int)decimals};
    *cursor = rest;
    return true;
}

/* A figure, which FreeBSD prints without decimals at high sampling rates. */
static bool lex_per_call(struct span *cursor, struct decimal *figure)
{
    *figure = (struct decimal){0, 0};
    return lex_figure(cursor, figure) ||
           (lex_count(cursor, &figure->units) && lex_field_end(cursor));
}

/* Takes `opening`, a number and `closing` off the end of the text, with the blanks before them. */
HOT_PATH bool cut_number(struct span *text, const char *opening, char closing, int64_t *number)
{
    if (text->size == 0 || span_end(*text)[-1] != closing)
        return false;

    struct span head = {text->data, text->size - 1};
    int64_t value = 0, worth = 1;

    for (; head.size && is_digit(span_end(head)[-1]) && worth < INT64_MAX / 10; worth *= 10)
        value += worth * (head.data[--head.size] - '0');
    if (worth == 1 || !span_ends(head, opening))
        return false;
    head.size -= strlen(opening);
    if (head.size && !is_blank(span_end(head)[-1]))
        return false;
    while (head.size && is_blank(span_end(head)[-1]))
        head.size--;
    *text = head;
    *number = value;
    return true;
}

static inline void cut_label(struct row_label *label)
{
    if (cut_number(&label->name, "[", ']', &label->index))
        label->index = label->index ? label->index : INDEX_ZERO;
    else if (span_is(label->name, "<UNKNOWN>"))
        *label = (struct row_label){label->name, .index = INDEX_UNKNOWN, .is_unlisted = true};
    else
        label->is_unlisted = cut_number(&label->name, "(", ')', &label->index);
    cut_number(&label->name, "<cycle ", '>', &label->cycle);
}

struct row_label parse_label(struct span text)
{
    struct row_label label = {.name = text};

    cut_label(&label);
    return label;
}

/* No name starts as a number or an index does, so such a row has a margin left on it. */
static inline bool take_label(struct span rest, struct gprof_line *parsed)
{
    const bool is_numeric = is_digit(lex_peek(rest)) ||
                            (rest.size > 1 && rest.data[0] == '[' && is_digit(rest.data[1]));

    parsed->label = (struct row_label){.name = rest};
    cut_label(&parsed->label);
    return !is_numeric;
}

static enum gprof_line_kind parse_flat_row(struct span rest, struct gprof_line *parsed)
{
    struct flat_figures *row = &parsed->flat;

    row->calls = UNCOUNTED;
    row->self_per_call = row->total_per_call = NO_FIGURE;
    if (lex_count(&rest, &row->calls)) {
        struct span share = rest;
        struct decimal percent;

        lex_blanks(&share);
        /* FreeBSD marks a function without counted calls by "0 100.00%". */
        if (row->calls == 0 && lex_decimal(&share, ".", &percent) && lex_char(&share, '%')) {
            row->calls = UNCOUNTED;
            rest = span_trim(share);
        } else if (!lex_blanks(&rest) || !lex_per_call(&rest, &row->self_per_call) ||
                   /* sprof has no total per call */
                   (is_digit(lex_peek(rest))
                        ? !lex_per_call(&rest, &row->total_per_call)
                        : !lex_no_number(&rest, &row->total_per_call) && !rest.size)) {
            return LINE_OTHER;
        }
    }
    return take_label(rest, parsed) ? LINE_FLAT_ROW : LINE_OTHER;
}

/* "12", "12+3" or, for an arc, "12/15". */
HOT_PATH bool lex_calls(struct span *cursor, struct graph_figures *row)
{
    row->more_calls = 0;
    if (!lex_count(cursor, &row->calls))
        return false;
    if (row->kind == GRAPH_MEMBER && lex_char(cursor, '/'))
        row->kind = GRAPH_ARC;
    if ((row->kind == GRAPH_ARC || lex_char(cursor, '+')) && !lex_count(cursor, &row->more_calls))
        return false;
    return lex_field_end(cursor);
}

static enum gprof_line_kind parse_primary(struct span rest, struct gprof_line *parsed)
{
    enum { FIRST_CUT_INDEX = 10000 };
    struct graph_figures *row = &parsed->graph;

    if (!lex_count(&rest, &parsed->leading_index))
        return LINE_OTHER;
    if (!lex_char(&rest, ']')) {
        if (parsed->leading_index < FIRST_CUT_INDEX)
            return LINE_OTHER;
        parsed->leading_index = 0;
    }
    *row = (struct graph_figures){.kind = GRAPH_PRIMARY, .calls = UNCOUNTED};
    return lex_blanks(&rest) && lex_figure(&rest, &row->percent) && lex_figure(&rest, &row->self) &&
                   lex_figure(&rest, &row->children) &&
                   (!is_digit(lex_peek(rest)) || lex_calls(&rest, row)) && take_label(rest, parsed)
               ? LINE_GRAPH_ROW
               : LINE_OTHER;
}

bool parse_inner_arc(struct span body, struct gprof_line *parsed)
{
    parsed->graph = (struct graph_figures){GRAPH_INNER, NO_FIGURE, NO_FIGURE, NO_FIGURE, 0, 0};
    return lex_count(&body, &parsed->graph.calls) && lex_field_end(&body) &&
           take_label(body, parsed);
}

static enum gprof_line_kind parse_row(struct span body, struct gprof_line *parsed)
{
    struct graph_figures *row = &parsed->graph;
    struct span rest = body;

    if (!lex_figure(&rest, &row->self))
        return parse_inner_arc(body, parsed) && parsed->label.index ? LINE_GRAPH_ROW : LINE_OTHER;
    if (!lex_figure(&rest, &row->children))
        return LINE_OTHER;
    if (lex_figure(&rest, &parsed->flat.self)) {
        parsed->flat.percent = row->self;
        parsed->flat.cumulative = row->children;
        return parse_flat_row(rest, parsed);
    }
    row->kind = GRAPH_MEMBER;
    row->percent = NO_FIGURE;
    return lex_calls(&rest, row) && take_label(rest, parsed) ? LINE_GRAPH_ROW : LINE_OTHER;
}

/* Editors and blogs turn a run of hyphens into dashes. */
static bool is_rule(struct span body)
{
    const size_t size = body.size;

    while (lex_char(&body, '-') || lex_literal(&body, "\u2014") || lex_literal(&body, "\u2013"))
        continue;
    return body.size == 0 && size >= strlen("---");
}

/*
 * "time seconds seconds calls ms/call ms/call name", or the heading's two lines typed as one. What
 * is kept starts at the dimension.
 */
static bool is_flat_heading(struct span body, struct gprof_line *parsed)
{
    if (!lex_keywords(&body, "time ") && !lex_char(&body, '%'))
        return false;
    lex_keywords(&body, "time ");
    lex_keywords(&body, "cumulative ");
    parsed->rest = body;
    return span_find(body, "calls") && span_find(body, "/call") && !span_find_byte(body, '.');
}

static bool is_multiples(struct span body)
{
    int exponent;

    for (struct span word; (word = lex_word(&body)).size;)
        if (word.size != 3 || word.data[0] != '(' || word.data[2] != ')' ||
            !prefix_exponent(word.data[1], &exponent))
            return false;
    return true;
}

static enum gprof_line_kind parse_heading(struct span body, struct gprof_line *parsed)
{
    static const struct {
        const char *words;
        enum gprof_line_kind kind;
    } openings[] = {
        {"<spontaneous>", LINE_SPONTANEOUS},
        {"Flat profile:", LINE_FLAT_TITLE},
        {"call graph profile:", LINE_BSD_TITLE},
        {"Index by function name", LINE_INDEX_TITLE},
        {"Call graph", LINE_DECORATION},
        {"% the percentage of", LINE_DECORATION},
        {"Each sample counts as ", LINE_SAMPLE},
        {"granularity: ", LINE_GRANULARITY},
        {"ngranularity: ", LINE_GRANULARITY},
        {"index %", LINE_GRAPH_HEADING},
        {"% cumulative self", LINE_DECORATION},
        {"called/total parents", LINE_DECORATION},
        {"called/total children", LINE_DECORATION},
    };

    if (is_flat_heading(body, parsed))
        return LINE_FLAT_HEADING;
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        parsed->rest = body;
        if (body.data[0] == openings[i].words[0] && lex_keywords(&parsed->rest, openings[i].words))
            return openings[i].kind;
    }
    parsed->rest = body;
    return is_rule(body) ? LINE_RULE : is_multiples(body) ? LINE_MULTIPLES : LINE_OTHER;
}

/* "3] f  [12] g", of the index by name. Unknown, each such line would be searched for a margin. */
static bool is_index_entries(struct span text)
{
    int64_t index;
    int count = 0;

    for (; count < 2 && lex_count(&text, &index) && lex_literal(&text, "] ") &&
           (is_letter(lex_peek(text)) || lex_peek(text) == '_');
         count++)
        lex_until(&text, '[');
    return count == 2;
}

int classify_line(struct span body, void *parsed)
{
    struct span rest = body;
    struct decimal unknown;

    if (is_digit(body.data[0]) || lex_no_number(&rest, &unknown))
        return (int)parse_row(body, parsed);
    if (lex_char(&body, '['))
        return is_index_entries(body) ? LINE_INDEX_ENTRIES : (int)parse_primary(body, parsed);
    return (int)parse_heading(body, parsed);
}

bool has_huge_number(struct span body)
{
    int64_t number;

    while (lex_run(&body, " \t./+[]"), is_digit(lex_peek(body)))
        if (!lex_count(&body, &number) || (lex_peek(body) == '.' && number >= INT64_MAX / 1000))
            return true;
    return false;
}

bool prefix_exponent(char prefix, int *exponent)
{
    static const char prefixes[] = "afpnum KMGT";
    const char *found = prefix ? strchr(prefixes, prefix) : NULL;

    if (found)
        *exponent = 3 * (int)(found - strchr(prefixes, ' '));
    return found;
}

struct place split_place(struct span name)
{
    const char *at = span_ends(name, ")") ? span_find_last(name, " @ ") : NULL;
    struct span front = at ? span_between(name.data, at) : SPAN("");
    int64_t line = 0;
    const char *opening = cut_count(&front, ':', &line) ? span_find_last(front, " (") : NULL;

    if (!opening)
        return (struct place){.function = name};
    return (struct place){span_between(name.data, opening),
                          span_between(opening + 2, span_end(front)), line};
}
