#include "paste/markup.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "paste/clean.h"
#include "paste/looks.h"

#include <strings.h>

#define TAG_NAME LETTERS DIGITS ":-"
#define BLOCK_TAGS "blockquote div li p pre table tbody thead tr"
#define FENCE "```"

enum { SHORTEST_SOFT_BREAK = 60, LONGEST_ENCODED = 76, LONGEST_TAG = 256, LONGEST_MARKED = 2048 };

static bool is_alphanumeric(char byte)
{
    return is_letter(byte) || is_digit(byte);
}

/* The "3D" of "=3D". */
static bool lex_encoded(struct span *cursor, char *byte)
{
    struct span digits = span_take(*cursor, 2);

    if (lex_run(&digits, DIGITS "ABCDEF").size != 2)
        return false;
    *byte = (char)(hex_digit_value(cursor->data[0]) * 16 + hex_digit_value(cursor->data[1]));
    lex_take(cursor, 2);
    return true;
}

/* "snapshot=20" is well-formed too, so it takes a soft break or a telling code to begin. */
static bool is_encoded(struct markup *markup, struct span line)
{
    struct span rest = line;
    char byte;

    for (lex_until(&rest, '='); rest.size; lex_until(&rest, '='))
        if (!lex_encoded(&rest, &byte))
            return false;
    if (!markup->has_long_lines && line.size <= LONGEST_ENCODED + 1)
        markup->is_quoted_printable |= (span_ends(line, "=") && line.size >= SHORTEST_SOFT_BREAK) ||
                                       span_is(line, "=20") || span_ends(line, " =20") ||
                                       span_find(line, "=3D") || span_find(line, "=E2=") ||
                                       span_find(line, "=C2=");
    return markup->is_quoted_printable;
}

static void decode(struct span line, struct buffer *out)
{
    while (line.size) {
        char byte;

        put_span(out, lex_until(&line, '='));
        if (lex_encoded(&line, &byte) && byte != '\r')
            put_char(out, byte);
    }
}

/* A page that shows a new file as a diff may have lost the line breaks, but not the plus signs. */
static void split_flat_diff(struct span text, struct buffer *out)
{
    for (const char *end; (end = span_find(text, " +"));) {
        put_span(out, span_between(text.data, end));
        put_char(out, '\n');
        text = span_between(end + strlen(" +"), span_end(text));
    }
    put_span(out, text);
}

static bool is_closed(struct span after, struct span name)
{
    after = span_take(after, LONGEST_MARKED);
    for (const char *at; (at = span_find(after, "</"));) {
        after = span_between(at + strlen("</"), span_end(after));
        if (span_equal(lex_run(&after, TAG_NAME), name))
            return true;
    }
    return false;
}

/* HTML and mail ignore case. */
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
static bool lex_tag(struct span *cursor, bool starts_line, struct span *name)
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
    if (!closes && !has_attribute && !is_name_among(*name, "br wbr") && !is_closed(rest, *name) &&
        !(starts_line && is_name_among(*name, BLOCK_TAGS " code samp tt b font span td")))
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
static void strip_tags(struct span text, struct buffer *out)
{
    for (const char *at; (at = span_find_byte(text, '<'));) {
        struct span name;

        put_span(out, lex_take(&text, (size_t)(at - text.data)));
        lex_take(&text, 1);

        const bool closes = lex_peek(text) == '/', starts_line = is_at_line_start(out);

        if (!lex_tag(&text, starts_line, &name))
            put_char(out, '<');
        else if (closes && is_name_among(name, "td th"))
            put_char(out, ' ');
        else if (closes ? is_name_among(name, BLOCK_TAGS) : is_name_among(name, "br"))
            put_repeated(out, '\n', text.size && !starts_line && !span_starts(text, "</td"));
    }
    put_span(out, text);
}

/* A structured log writes tabs and angle brackets as escapes. Its quotes are part of the margin. */
static void unescape_json(struct span text, struct buffer *out)
{
    for (const char *at; (at = span_find_byte(text, '\\')) && at + 1 < span_end(text);) {
        put_span(out, lex_take(&text, (size_t)(at - text.data)));

        const struct span escape = lex_take(&text, 2);
        struct span digits = span_take(text, 4);
        uint64_t code;

        if (escape.data[1] == 'u' && lex_hex(&digits, &code) && !digits.size && code >= ' ') {
            put_utf8(out, (uint32_t)code);
            text = span_between(digits.data, span_end(text));
        } else {
            put_span(out, escape.data[1] == 't' ? SPAN("\t") : escape);
        }
    }
    put_span(out, text);
}

/* "**bold**" or "`code`" at the cursor, which is at the start of a word; but not "char **argv". */
static bool lex_emphasis(struct span *cursor, struct span *inner)
{
    const char *mark = lex_peek(*cursor) == '`' ? "`" : "**";
    struct span rest = *cursor;

    if (!lex_literal(&rest, mark) || strchr("*`,)", lex_peek(rest)))
        return false;

    const char *end = span_find(span_take(rest, LONGEST_MARKED), mark);

    if (!end)
        return false;
    *inner = lex_take(&rest, (size_t)(end - rest.data));
    lex_literal(&rest, mark);
    if (rest.size && !is_blank(rest.data[0]) && rest.data[0] != '|')
        return false;
    *cursor = rest;
    return true;
}

/* "|---|:--:|", "+---+---+" */
static bool is_table_rule(struct span line)
{
    size_t runs = 0;

    while (line.size && !is_alphanumeric(line.data[0])) {
        const size_t size = line.size;

        while (lex_char(&line, '-') || lex_literal(&line, "\u2500"))
            continue;
        if (line.size < size)
            runs++;
        else
            lex_take(&line, 1);
    }
    return line.size == 0 && runs >= 2;
}

/*
 * Trees, gutters and margins have bars too, so it takes several cells with text in them. Leaves
 * out the right side of a box around a line.
 */
static bool is_table_row(struct markup *markup, struct span *line, const char *bar)
{
    struct span rest = *line;
    size_t cells = 0;
    bool has_text = false, has_digit = false;

    while (rest.size) {
        if (lex_literal(&rest, bar)) {
            cells += has_text;
            has_text = false;
        } else {
            has_digit |= is_digit(rest.data[0]);
            has_text |= is_alphanumeric(*lex_take(&rest, 1).data);
        }
    }

    const bool is_closed = span_ends(*line, bar);
    const bool is_boxed = is_closed && span_starts(span_trim(*line), bar);

    if (is_boxed && cells == 1 && !markup->is_in_table)
        line->size -= strlen(bar);
    return markup->is_in_table || cells + is_boxed >= (is_closed || !has_digit ? 3 : SIZE_MAX);
}

/* A bar, with the dash that stands for an empty cell after it. */
static bool lex_cell_border(struct span *cursor, const char *bar)
{
    if (!lex_literal(cursor, bar))
        return false;

    struct span rest = *cursor;

    if (is_one_of(lex_word(&rest), "- \u2013 \u2014") && span_starts(span_trim(rest), bar))
        *cursor = rest;
    return true;
}

static void put_plain(struct markup *markup, struct span line, struct buffer *out)
{
    const char *bar = span_find_byte(line, '|') ? "|" : "\u2502";
    const bool has_bar = span_find(line, bar) != NULL;

    if ((has_bar || span_find(line, "-+-")) && is_table_rule(line)) {
        markup->is_in_table = true;
        return;
    }
    markup->is_in_table &= has_bar;

    const bool is_row = has_bar && is_table_row(markup, &line, bar);

    if (!is_row && !span_find(line, "**") && !span_find_byte(line, '`'))
        put_span(out, lex_take(&line, line.size));
    for (bool starts_word = true; line.size; starts_word = is_blank(out->data[out->size - 1])) {
        struct span text = SPAN(" ");

        if (!(is_row && lex_cell_border(&line, bar)) &&
            !(starts_word && lex_emphasis(&line, &text))) {
            lex_take(&line, is_row && line.size > 1 && line.data[0] == '\\' &&
                                strchr("|_*<>[]", line.data[1]));
            text = lex_take(&line, 1);
        }
        put_span(out, text);
    }
}

/* In a chat, a fence shares its line with the first row or the last. */
static void put_unfenced(struct markup *markup, struct span line, struct buffer *out)
{
    const char *blank = span_find_byte(span_trim(line), ' ');
    const bool opens = blank && lex_literal(&line, FENCE);
    const bool closes = span_ends(line, FENCE) && !span_ends(line, "`" FENCE) &&
                        span_trim(line).size > strlen(FENCE) && !span_ends(line, " " FENCE);

    put_string(out, opens ? FENCE "\n" : "");
    put_plain(markup, span_take(line, line.size - (closes ? strlen(FENCE) : 0)), out);
    put_string(out, closes ? "\n" FENCE : "");
}

/* Nearly every line is plain, so whole words are tested at once. */
static bool is_plain(struct span line)
{
    uint64_t found = line.size < WORD_SIZE;

    for (size_t i = span_leading_spaces(line); i < line.size && !found; i += WORD_SIZE) {
        const uint64_t word =
            word_load(line.data + (i + WORD_SIZE < line.size ? i : line.size - WORD_SIZE));

        found = word_has_special(word, '&') | word_has_special(word | EACH_BYTE(1), '=') |
                word_has_special(word, '*') | word_has_special(word, '`') |
                word_has_special(word, '^') | word_has_special(word, '|');
    }
    return !found && !strchr("+Cc{", line.data[0]);
}

/* Makes the output of one step the input of the next. */
static struct span next_step(struct markup *markup)
{
    const struct buffer done = markup->to;

    markup->to = markup->from;
    markup->to.size = 0;
    markup->from = done;
    return buffer_span(&done);
}

/* A soft break and the end of a table's cell leave the line open. */
static bool gather(struct markup *markup, struct span line)
{
    struct buffer *gathered = &markup->gathered;
    struct span field = line;
    const bool is_coded = span_find_byte(line, '=') && is_encoded(markup, line);

    if (is_name_among(lex_until(&field, ':'), "content-transfer-encoding"))
        markup->is_quoted_printable = is_name_among(span_trim(field), "quoted-printable");
    if (is_coded)
        decode(line, gathered);
    else
        put_span(gathered, line);
    return gathered->size > LIMIT_LINE_BYTES ||
           !((is_coded && span_ends(line, "=")) || span_ends(line, "</td>") ||
             span_ends(line, "</th>"));
}

bool markup_undo(struct markup *markup, struct span *text)
{
    if (!markup->gathered.size && !markup->is_in_table && is_plain(*text))
        return true;
    if (!gather(markup, *text))
        return false;

    struct span rest = buffer_span(&markup->gathered), line;

    markup->gathered.size = markup->to.size = 0;
    if (span_find(rest, " @@ +")) {
        split_flat_diff(rest, &markup->to);
        rest = next_step(markup);
    }
    if (span_starts(rest, "{\"")) {
        unescape_json(rest, &markup->to);
        rest = next_step(markup);
    }
    strip_tags(rest, &markup->to);
    rest = next_step(markup);
    if (clean_text(rest, true, &markup->to).data != rest.data)
        rest = next_step(markup);
    markup->is_in_table &= rest.size != 0;
    while (lex_line(&rest, &line)) {
        put_unfenced(markup, span_trim_end(line), &markup->to);
        put_repeated(&markup->to, '\n', rest.size != 0);
    }
    *text = buffer_span(&markup->to);
    return true;
}

void markup_undo_all(const struct markup *state, struct span text, struct buffer *out)
{
    struct markup markup = {state->is_quoted_printable, state->is_in_table,
                            .has_long_lines = state->has_long_lines};

    for (struct span line = {0}; lex_line(&text, &line) || markup.gathered.size;) {
        if (markup_undo(&markup, &line)) {
            put_span(out, line);
            put_char(out, '\n');
        }
        line.size = 0;
    }
    markup_free(&markup);
}

void markup_free(struct markup *markup)
{
    buffer_free(&markup->gathered);
    buffer_free(&markup->from);
    buffer_free(&markup->to);
}
