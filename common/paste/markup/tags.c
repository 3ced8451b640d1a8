#include "paste/markup/tags.h"

#include "paste/looks.h"

#include <strings.h>

#define TAG_NAME LETTERS DIGITS ":-"
#define BLOCK_TAGS "blockquote div li p pre table tbody thead tr"
#define CODE_TAGS "code noformat"

enum { LONGEST_TAG = 256, LONGEST_TAGGED = 2048 };

static bool is_closed(struct span after, const char *closing, struct span name)
{
    after = span_take(after, LONGEST_TAGGED);
    for (const char *at; (at = span_find(after, closing));) {
        after = span_between(at + strlen(closing), span_end(after));
        if (span_equal(lex_run(&after, TAG_NAME), name))
            return true;
    }
    return false;
}

/* Tags ignore case. */
static bool is_name_among(struct span name, const char *names)
{
    for (struct span rest = span_of(names), other; (other = lex_word(&rest)).size;)
        if (other.size == name.size && strncasecmp(other.data, name.data, name.size) == 0)
            return true;
    return false;
}

/*
 * What follows a '<'. Templates and symbols have angle brackets too, so a tag must show itself: by
 * a slash, an attribute or a closing partner, or by being one of the few that often stand alone.
 */
static bool lex_html_tag(struct span *cursor, bool starts_line, struct span *name)
{
    struct span rest = *cursor;
    const bool closes = lex_char(&rest, '/');
    const char *end = span_find_byte(span_take(rest, LONGEST_TAG), '>');

    *name = lex_run(&rest, TAG_NAME);
    if (!end || !is_letter(lex_peek(*name)) || !strchr(closes ? ">" : " />", rest.data[0]))
        return false;

    const bool has_attribute =
        lex_char(&rest, ' ') && lex_run(&rest, TAG_NAME).size && lex_peek(rest) == '=';

    rest = span_between(end + 1, span_end(rest));
    if (!closes && !has_attribute && !is_name_among(*name, "br wbr") &&
        !is_closed(rest, "</", *name) &&
        !(starts_line && is_name_among(*name, BLOCK_TAGS " code samp tt b font span td")))
        return false;
    *cursor = rest;
    return true;
}

/*
 * What follows a '[' or a '{'. Source code has "a[i]" and "a[code]", so these show themselves too.
 */
static bool lex_forum_tag(struct span *cursor, char bracket, bool starts_line, struct span *name)
{
    struct span rest = *cursor;
    const bool is_jira = bracket == '{', closes = !is_jira && lex_char(&rest, '/');
    const char *end = span_find_byte(span_take(rest, LONGEST_TAG), is_jira ? '}' : ']');

    *name = lex_run(&rest, LETTERS "*_");
    if (!end || (rest.data != end && rest.data[0] != (is_jira ? ':' : '=')))
        return false;

    const bool has_value = rest.data != end;

    rest = span_between(end + 1, span_end(rest));
    if (is_jira ? !is_name_among(*name, CODE_TAGS " color panel quote * _") || lex_peek(rest) == '"'
                : !closes && !has_value && !is_closed(rest, "[/", *name) &&
                      !(starts_line && is_name_among(*name, "b code pre quote tt")))
        return false;
    if (!is_jira &&
        !is_name_among(*name, "b i u s code color font highlight mark pre quote size tt url"))
        return false;
    *cursor = rest;
    return true;
}

static bool is_at_line_start(const struct buffer *out)
{
    const struct span text = span_trim_end(buffer_span(out));

    return text.size == 0 || span_ends(text, "\n");
}

/* A block ends its line, unless it is only a cell's content. */
static bool strip_html_tag(struct span *cursor, struct buffer *out)
{
    const bool closes = lex_peek(*cursor) == '/', starts_line = is_at_line_start(out);
    struct span name;

    if (!lex_html_tag(cursor, starts_line, &name))
        return false;
    if (closes && is_name_among(name, "td th"))
        put_char(out, ' ');
    else if (closes ? is_name_among(name, BLOCK_TAGS) : is_name_among(name, "br"))
        put_repeated(out, '\n', cursor->size && !starts_line && !span_starts(*cursor, "</td"));
    return true;
}

static bool strip_forum_tag(struct span *cursor, char bracket, struct buffer *out)
{
    const bool starts_line =
        is_at_line_start(out) || span_ends(span_trim_end(buffer_span(out)), ":");
    struct span name;

    if (!lex_forum_tag(cursor, bracket, starts_line, &name))
        return false;
    if (is_name_among(name, CODE_TAGS)) {
        put_string(out, is_at_line_start(out) ? FENCE : "\n" FENCE);
        put_repeated(out, '\n', cursor->size != 0);
    }
    return true;
}

void strip_tags(struct span text, struct buffer *out)
{
    while (text.size) {
        size_t size = 0;

        while (size + 1 < text.size && text.data[size] != '<' && (text.data[size] | ' ') != '{')
            size++;
        put_span(out, lex_take(&text, size));

        const char byte = *lex_take(&text, 1).data;

        if (byte == '<' ? !strip_html_tag(&text, out)
                        : (byte != '[' && byte != '{') || !strip_forum_tag(&text, byte, out))
            put_char(out, byte);
    }
}
