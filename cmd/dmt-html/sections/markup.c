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
    const bool is_ours = is_one_of(rest, "before after first last change_pct") ||
                         (column_meaning(rest) != MEANS_UNKNOWN && !span_ends(rest, "_pct"));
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

void open_bar_field(struct buffer *out, double percent)
{
    put_string(out, "<td");
    if (percent >= 0.5) {
        put_string(out, " style=\"--bar:");
        put_integer(out, percent < 100 ? (int64_t)(percent + 0.5) : 100, 0);
        put_string(out, "%\"");
    }
    put_char(out, '>');
}

void put_value_field(struct buffer *out, struct cell value)
{
    put_string(out, "<td>");
    put_value(out, value);
}

void put_share(struct buffer *out, double percent)
{
    if (percent >= 100.005)
        put_string(out, "&gt;100%");
    else
        put_percent(out, percent);
}

void put_percent_field(struct buffer *out, double percent)
{
    put_string(out, "<td>");
    put_share(out, percent);
}

void put_share_field(struct buffer *out, double percent)
{
    open_bar_field(out, percent);
    put_share(out, percent);
}

void put_calls_field(struct buffer *out, struct cell calls, struct cell recursive_calls)
{
    put_value_field(out, calls);
    if (cell_number(&recursive_calls).units) {
        put_char(out, '+');
        put_value(out, recursive_calls);
    }
}

void put_anchor(const struct page_writer *page, const char *kind, size_t number)
{
    put_string(page->out, page->chapter->prefix);
    put_string(page->out, kind);
    put_integer(page->out, (int64_t)number, 0);
}

void open_link(const struct page_writer *page, const char *kind, size_t number)
{
    put_string(page->out, "<a href=\"#");
    put_anchor(page, kind, number);
    put_string(page->out, "\">");
}

void open_scope_link(const struct page_writer *page, const char *section,
                     const struct page_scope *scope)
{
    const char *prefix = page->chapter->prefix;

    put_format(page->out, "<a href=\"#%s%s?%sscope=%u\">", prefix, section, prefix, scope->id);
}
