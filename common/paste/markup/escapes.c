#include "paste/markup/escapes.h"

#include "base/utf8.h"
#include "paste/looks.h"

enum { SHORTEST_SOFT_BREAK = 60, LONGEST_ENCODED = 76 };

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

bool may_be_quoted_printable(struct span line)
{
    char byte;

    for (lex_until(&line, '='); line.size; lex_until(&line, '='))
        if (!lex_encoded(&line, &byte))
            return false;
    return true;
}

bool shows_quoted_printable(struct span line)
{
    return line.size <= LONGEST_ENCODED + 1 &&
           ((span_ends(line, "=") && line.size >= SHORTEST_SOFT_BREAK) || span_is(line, "=20") ||
            span_ends(line, " =20") || span_find(line, "=3D") || span_find(line, "=E2=") ||
            span_find(line, "=C2="));
}

void decode_quoted_printable(struct span line, struct buffer *out)
{
    while (line.size) {
        char byte;

        put_span(out, lex_until(&line, '='));
        if (lex_encoded(&line, &byte) && byte != '\r')
            put_char(out, byte);
    }
}

/* "M-bM-^TM-^B". Only a whole character counts, for there is "LLVM-15" too. */
static bool lex_meta_character(struct span *cursor, uint32_t *character)
{
    struct span rest = *cursor;
    char bytes[sizeof *character];

    for (size_t size = 0; size < sizeof bytes && lex_literal(&rest, "M-") && rest.size;) {
        const int control = rest.size > 1 && lex_char(&rest, '^') ? '@' : 0;

        bytes[size++] = (char)((*lex_take(&rest, 1).data ^ control) | 0x80);
        if (utf8_decode((struct span){bytes, size}, character)) {
            *cursor = rest;
            return true;
        }
    }
    return false;
}

void decode_carets(struct span line, struct buffer *out)
{
    for (uint32_t character; line.size;) {
        if (lex_meta_character(&line, &character))
            put_utf8(out, character);
        else if (lex_literal(&line, "^I") || lex_literal(&line, "^L"))
            put_char(out, (char)(line.data[-1] ^ '@'));
        else
            put_span(out, lex_take(&line, 1));
    }
}

static bool lex_code(struct span *cursor, size_t size, uint64_t *code)
{
    struct span digits = span_take(*cursor, size);

    if (digits.size < size || !lex_hex(&digits, code) || digits.size ||
        (*code < ' ' && *code != '\033' && *code != '\f'))
        return false;
    lex_take(cursor, size);
    return true;
}

/* With `keeps_string`, the escapes stay by which the end of the string is found. */
static void unescape(struct span text, bool keeps_string, struct buffer *out)
{
    for (const char *at; (at = span_find_byte(text, '\\')) && at + 1 < span_end(text);) {
        put_span(out, lex_take(&text, (size_t)(at - text.data)));

        const struct span escape = lex_take(&text, 2);
        const char letter = escape.data[1];
        uint64_t code;

        if (letter == 'u' && lex_code(&text, 4, &code))
            put_utf8(out, (uint32_t)code);
        else if (letter == 'x' && lex_code(&text, 2, &code))
            put_char(out, (char)code);
        else if (letter == 't' || letter == 'f')
            put_char(out, letter == 't' ? '\t' : '\f');
        else if (keeps_string || !strchr("nr\"'/\\", letter))
            put_span(out, escape);
        else if (letter != 'r')
            put_char(out, (char)(letter == 'n' ? '\n' : letter));
    }
    put_span(out, text);
}

/* Source code has strings of several lines too, but of few, and they start with no figure. */
static bool holds_report(struct span text)
{
    enum { MOST_BREAKS = 8 };
    size_t breaks = 0;

    for (const char *at; breaks <= MOST_BREAKS && (at = span_find(text, "\\n")); breaks++) {
        struct span rest = text = span_between(at + strlen("\\n"), span_end(text));
        const struct span word = lex_word(&rest);

        if (word.size > 2 && is_number_word(word))
            return true;
    }
    return breaks > MOST_BREAKS;
}

/* Takes all up to the next quote that is no apostrophe. */
static struct span lex_unquoted(struct span *cursor)
{
    const char *text = cursor->data;
    size_t size = 0;

    while (size < cursor->size && text[size] != '"' &&
           (text[size] != '\'' || (size && is_letter(text[size - 1]) && text[size - 1] != 'b')))
        size++;
    return lex_take(cursor, size);
}

/* Takes a string with its quotes, the last of which may have been cut off. Returns its content. */
static struct span lex_string(struct span *cursor)
{
    const char quote = *lex_take(cursor, 1).data;
    size_t size = 0;

    while (size < cursor->size && cursor->data[size] != quote)
        size += cursor->data[size] == '\\' && size + 1 < cursor->size ? 2 : 1;

    const struct span content = lex_take(cursor, size);

    lex_char(cursor, quote);
    return content;
}

void decode_strings(struct span line, struct buffer *out)
{
    const bool is_record = span_starts(line, "{\"");

    for (struct span rest = line; rest.size;) {
        const struct span before = lex_unquoted(&rest);
        const char *quote = rest.data;

        if (holds_report(before)) { /* a log may leave the quotes out */
            unescape(span_between(before.data, span_end(rest)), false, out);
            return;
        }

        const struct span content = rest.size ? lex_string(&rest) : rest;

        if (!rest.size && span_ends(content, "\\n") &&
            (quote == line.data || (quote == line.data + 1 && span_is(before, "b")))) {
            unescape(span_take(content, content.size - strlen("\\n")), false, out);
        } else if (holds_report(content)) {
            put_string(out, "\n" FENCE "\n");
            unescape(content, false, out);
            put_string(out, span_ends(content, "\\n") ? FENCE "\n" : "\n" FENCE "\n");
        } else if (is_record) { /* its quotes are part of the margin */
            unescape(span_between(before.data, rest.data), true, out);
        } else {
            put_span(out, span_between(before.data, rest.data));
        }
    }
}
