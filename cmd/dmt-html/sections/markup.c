#include "dmt-html/sections/markup.h"

#include "text/lex.h"
#include "text/number.h"

#include <math.h>

#define MICRO "\xc2\xb5"

void put_value(struct buffer *out, struct cell value)
{
    if (value.kind == CELL_NUMBER)
        put_grouped_decimal(out, value.number, 0);
    else
        put_string(out, DASH);
}

void put_signed(struct buffer *out, struct cell value)
{
    put_string(out, cell_number(&value).units > 0 ? "+" : "");
    put_value(out, value);
}

void put_headline(struct buffer *out, struct cell cost, const char *column)
{
    if (cost.kind == CELL_NUMBER)
        put_rounded(out, cost.number, column);
    else
        put_string(out, DASH);
}

static struct span spell_out(struct span word)
{
    static const char *const words[][2] = {
        {"incl", "inclusive"}, {"us", MICRO "s"}, {"pct", "%"}, {"tid", "id"}};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_is(word, words[i][0]))
            return span_of(words[i][1]);
    return word;
}

void put_column_title(struct buffer *out, const char *column)
{
    struct span rest = span_of(column);
    /* An event keeps its own spelling. */
    const bool is_ours = column_meaning(rest) != MEANS_UNKNOWN &&
                         (!span_ends(rest, "_pct") || span_is(rest, "change_pct"));
    struct span word = spell_out(lex_until(&rest, '_'));

    if (is_ours && is_letter(lex_peek(word)))
        put_char(out, (char)(*lex_take(&word, 1).data & ~0x20));
    put_span(out, word);
    while (rest.size) {
        put_char(out, ' ');
        put_span(out, spell_out(lex_until(&rest, '_')));
    }
}

double percent_of(struct cell part, struct cell whole)
{
    if (part.kind != CELL_NUMBER || cell_number(&whole).units == 0)
        return NAN;
    return 100 * decimal_to_double(part.number) / decimal_to_double(whole.number);
}

void put_percent(struct buffer *out, double percent)
{
    if (isnan(percent)) {
        put_string(out, DASH);
    } else {
        put_fixed(out, percent, 0, 2);
        put_char(out, '%');
    }
}

static void start_tag(struct buffer *out, enum holder holder, const char *class_name)
{
    put_span(out, holder == IN_ROW ? SPAN("<td") : SPAN("<span"));
    if (class_name) {
        put_string(out, " class=\"");
        put_string(out, class_name);
        put_char(out, '"');
    }
}

void open_field(struct buffer *out, enum holder holder, const char *class_name)
{
    start_tag(out, holder, class_name);
    put_char(out, '>');
}

void close_field(struct buffer *out, enum holder holder)
{
    if (holder == IN_SUMMARY)
        put_string(out, "</span>");
}

void open_bar_field(struct buffer *out, enum holder holder, const char *class_name, double percent)
{
    start_tag(out, holder, class_name);
    if (percent >= 0.5) {
        put_string(out, " style=\"--bar:");
        put_integer(out, percent < 100 ? (int64_t)(percent + 0.5) : 100, 0);
        put_string(out, "%\"");
    }
    put_char(out, '>');
}

void put_value_field(struct buffer *out, enum holder holder, struct cell value)
{
    open_field(out, holder, NULL);
    put_value(out, value);
    close_field(out, holder);
}

void put_percent_field(struct buffer *out, enum holder holder, double percent)
{
    open_field(out, holder, NULL);
    put_percent(out, percent);
    close_field(out, holder);
}

void put_share_field(struct buffer *out, enum holder holder, double percent)
{
    open_bar_field(out, holder, percent >= 0.5 ? "bar" : NULL, percent);
    put_percent(out, percent);
    close_field(out, holder);
}

void put_calls(struct buffer *out, struct cell calls, struct cell recursive_calls)
{
    put_value(out, calls);
    if (cell_number(&recursive_calls).units) {
        put_char(out, '+');
        put_value(out, recursive_calls);
    }
}

bool has_anchor(const struct chapter *chapter, uint32_t function)
{
    return chapter->has_graph && function != NO_ID && function < chapter->store->top;
}

void open_link(struct buffer *out, const struct chapter *chapter, uint32_t function)
{
    put_string(out, "<a href=\"#");
    put_string(out, chapter->prefix);
    put_char(out, 'm');
    put_integer(out, function, 0);
    put_string(out, "\">");
}

static void put_qualifier(struct buffer *out, const struct ranked_function *function)
{
    if (function->qualifier.size && !span_is(function->qualifier, "???")) {
        put_string(out, " <small>");
        put_text(out, function->qualifier);
        put_string(out, "</small>");
    }
}

void put_reference(struct buffer *out, const struct chapter *chapter, uint32_t function,
                   struct span name)
{
    if (has_anchor(chapter, function))
        open_link(out, chapter, function);
    put_text(out, name);
    if (has_anchor(chapter, function))
        put_string(out, "</a>");
    put_qualifier(out, &chapter->graph.functions[function]);
}

void put_function(struct buffer *out, const struct ranked_function *function)
{
    put_text(out, function->name);
    put_qualifier(out, function);
}
