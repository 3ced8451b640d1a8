#include "paste/markup/markdown.h"

#include "base/memory.h"
#include "paste/looks.h"

#define MARK_STARTS "*`_{"

enum { LONGEST_MARKED = 2048 };

static bool is_alphanumeric(char byte)
{
    return is_letter(byte) || is_digit(byte);
}

/*
 * Names have stars and underscores too, so what follows a mark decides: not "char **)", "_start".
 */
static bool opens_emphasis(struct span text, const char *mark, bool starts_line)
{
    if (!lex_literal(&text, mark) || strchr("*`,)", lex_peek(text)))
        return false;
    if (mark[0] == '_')
        return is_digit(text.data[0]) ||
               (starts_line && !is_letter(text.data[0]) && text.data[0] != '_');
    if (strcmp(mark, "*") == 0)
        return starts_line || is_alphanumeric(text.data[0]) || strchr("_[", text.data[0]);
    return !span_starts(text, "closure}}"); /* Rust's */
}

/* The last mark that ends a word before another opens, so that "f(char* const)" may lie within. */
static const char *find_closing(struct span text, const char *opening, const char *closing)
{
    const char *found = NULL;

    for (const char *at, *const start = text.data; (at = span_find(text, closing));) {
        const struct span after = span_between(at + strlen(closing), span_end(text));
        const bool follows_blank = at == start || is_blank(at[-1]) || at[-1] == '|';

        if (found && (opening[0] == '{' || follows_blank) && !strchr("*,)", lex_peek(after)))
            break;
        if (at != start && strchr(" \t|", lex_peek(after)) && at[-1] != '\\' &&
            !(follows_blank && strcmp(closing, "*") == 0))
            found = at;
        text = span_between(at + 1, span_end(text));
    }
    return found;
}

/* The cursor is at the start of a word. */
static bool lex_emphasis(struct span *cursor, bool starts_line, struct span *inner)
{
    static const char *const marks[][2] = {{"**", "**"}, {"*", "*"}, {"`", "`"},
                                           {"__", "__"}, {"_", "_"}, {"{{", "}}"}};

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (!opens_emphasis(*cursor, marks[i][0], starts_line))
            continue;

        const struct span rest = span_drop(*cursor, strlen(marks[i][0]));
        const char *end = find_closing(span_take(rest, LONGEST_MARKED), marks[i][0], marks[i][1]);

        if (!end)
            return false;
        *inner = span_between(rest.data, end);
        *cursor = span_between(end + strlen(marks[i][1]), span_end(rest));
        return true;
    }
    return false;
}

/* Paths and source code have backslashes too, but before letters or in strings. */
static bool is_escaped(struct span line)
{
    bool has_escape = false;

    if (span_find_byte(line, '"'))
        return false;
    for (lex_until(&line, '\\'); line.size; lex_until(&line, '\\')) {
        if (!strchr("\\`*_{}[]()<>#+-.!|~&$", line.data[0]))
            return false;
        has_escape |= *lex_take(&line, 1).data != '\\';
    }
    return has_escape;
}

static void put_unescaped(struct span text, struct buffer *out)
{
    while (text.size) {
        lex_take(&text, text.size > 1 && text.data[0] == '\\');
        put_span(out, lex_take(&text, 1));
    }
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
static bool is_table_row(struct span *line, const char *bar, bool is_in_table)
{
    struct span rest = *line;
    size_t cells = 0;
    bool has_text = false, has_digit = false;

    while (rest.size) {
        if (rest.data[0] == bar[0] && lex_literal(&rest, bar)) {
            cells += has_text;
            has_text = false;
        } else {
            has_digit |= is_digit(rest.data[0]);
            has_text |= is_alphanumeric(*lex_take(&rest, 1).data);
        }
    }

    const bool is_closed = span_ends(*line, bar);
    const bool is_boxed = is_closed && span_starts(span_trim(*line), bar);

    if (is_in_table || cells + is_boxed >= (is_closed || !has_digit ? 3 : SIZE_MAX))
        return true;
    if (is_closed && (cells || (is_boxed && !span_is(span_trim(*line), bar))))
        *line = span_trim_end(span_take(*line, line->size - strlen(bar)));
    return false;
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

static bool has_any_mark(struct span line)
{
    for (const char *mark = MARK_STARTS; *mark; mark++)
        if (span_find_byte(line, *mark))
            return true;
    return false;
}

static void put_plain(struct span line, bool *is_in_table, struct buffer *out)
{
    const char *bar = span_find_byte(line, '|') ? "|" : "\u2502";
    const bool has_bar = span_find(line, bar) != NULL;

    if ((has_bar || span_find(line, "-+-")) && is_table_rule(line)) {
        *is_in_table = true;
        return;
    }
    *is_in_table &= has_bar;
    *is_in_table |= span_starts(line, "||") && span_ends(line, "||"); /* Jira's heading */

    const bool is_row = has_bar && is_table_row(&line, bar, *is_in_table);
    const bool has_escapes = is_escaped(line);
    const char *const first = span_trim(line).data;
    bool is_in_comment = false; /* on an instruction, which is kept as its author wrote it */

    if (!is_row && !has_escapes && !has_any_mark(line))
        put_span(out, lex_take(&line, line.size));
    for (bool starts_word = true; line.size; starts_word = is_blank(out->data[out->size - 1])) {
        struct span text = SPAN(" ");

        is_in_comment |= starts_word && line.data[0] == ';';

        if (!(is_row && lex_cell_border(&line, bar)) &&
            !(starts_word && !is_in_comment && strchr(MARK_STARTS, line.data[0]) &&
              lex_emphasis(&line, line.data == first, &text)))
            text = lex_take(&line, has_escapes && line.data[0] == '\\' && line.size > 1 ? 2 : 1);
        if (has_escapes)
            put_unescaped(text, out);
        else
            put_span(out, text);
    }
}

/* In a chat, a fence shares its line with the first row or the last. */
void strip_markdown(struct span line, bool *is_in_table, struct buffer *out)
{
    const char *blank = span_find_byte(span_trim(line), ' ');
    const bool opens = blank && lex_literal(&line, FENCE);
    const bool closes = span_ends(line, FENCE) && !span_ends(line, "`" FENCE) &&
                        span_trim(line).size > strlen(FENCE) && !span_ends(line, " " FENCE);

    put_string(out, opens ? FENCE "\n" : "");
    put_plain(span_take(line, line.size - (closes ? strlen(FENCE) : 0)), is_in_table, out);
    put_string(out, closes ? "\n" FENCE : "");
}
