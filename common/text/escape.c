#include "text/escape.h"

#include "base/utf8.h"
#include "base/word.h"
#include "text/lex.h"

enum { ASCII_SIZE = 128 };

/* What each style writes for an ASCII byte that it does not leave alone. */
static const char *const replacements[][ASCII_SIZE] = {
    [ESCAPE_TSV] = {['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r", ['\\'] = "\\\\"},
    [ESCAPE_CSV] = {['\t'] = "\t", ['\n'] = "\n", ['"'] = "\"\""},
    [ESCAPE_JSON] = {['\t'] = "\\t",
                     ['\n'] = "\\n",
                     ['\r'] = "\\r",
                     ['"'] = "\\\"",
                     ['\\'] = "\\\\",
                     ['<'] = "\\u003c"},
    [ESCAPE_MARKDOWN] = {['\\'] = "\\\\",
                         ['|'] = "\\|",
                         ['`'] = "\\`",
                         ['*'] = "\\*",
                         ['_'] = "\\_",
                         ['['] = "\\[",
                         [']'] = "\\]",
                         ['~'] = "\\~",
                         ['$'] = "\\$",
                         ['<'] = "&lt;",
                         ['>'] = "&gt;",
                         ['&'] = "&amp;"},
    [ESCAPE_MARKUP] =
        {['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;"},
    [ESCAPE_TERMINAL] = {['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r"},
};

static void put_hex_escape(struct buffer *out, const char *introducer, unsigned byte)
{
    put_string(out, introducer);
    put_char(out, "0123456789abcdef"[byte >> 4 & 15]);
    put_char(out, "0123456789abcdef"[byte & 15]);
}

static const char *hex_introducer(enum escape_style style)
{
    return style == ESCAPE_JSON ? "\\\\x" : "\\x";
}

static bool starts_with_hex_escape(struct span text)
{
    return text.size >= 4 && span_starts(text, "\\x") && hex_digit_value(text.data[2]) >= 0 &&
           hex_digit_value(text.data[3]) >= 0;
}

/* An underscore inside a word has no meaning in Markdown, and most names have one. */
static bool is_inside_word(struct span text, size_t at)
{
    return at > 0 && at + 1 < text.size &&
           (is_letter(text.data[at - 1]) || is_digit(text.data[at - 1])) &&
           (is_letter(text.data[at + 1]) || is_digit(text.data[at + 1]));
}

/* Writes the character at text[at]; returns its size. */
static size_t put_character(struct buffer *out, struct span text, size_t at,
                            enum escape_style style)
{
    const struct span rest = span_drop(text, at);
    const unsigned char byte = (unsigned char)rest.data[0];
    const char *replacement = byte < ASCII_SIZE ? replacements[style][byte] : NULL;
    uint32_t character = 0;
    const size_t size = utf8_decode(rest, &character);
    /* CSV and JSON leave backslashes alone, except one that would be read as an escape. */
    const bool ambiguous =
        (style == ESCAPE_CSV || style == ESCAPE_JSON) && starts_with_hex_escape(rest);
    const bool printable =
        utf8_printable(rest) && (style != ESCAPE_MARKUP || (character | 1) != 0xffff);

    if (replacement && !ambiguous && !(byte == '_' && is_inside_word(text, at))) {
        put_string(out, replacement);
    } else if (printable && !ambiguous) {
        put_bytes(out, rest.data, size);
    } else if (style == ESCAPE_JSON && size && !ambiguous) {
        put_hex_escape(out, "\\u00", character);
    } else {
        put_hex_escape(out, hex_introducer(style), byte);
        return 1;
    }
    return size;
}

/* How many leading bytes stay as they are. */
static size_t plain_size(struct span text, enum escape_style style)
{
    size_t size = 0;

    while (style == ESCAPE_TSV && size + WORD_SIZE <= text.size &&
           !word_has_special(word_load(text.data + size), '\\'))
        size += WORD_SIZE;
    for (; size < text.size; size++) {
        const unsigned char byte = (unsigned char)text.data[size];

        if (byte < ' ' || byte > '~' || byte == '\\' || replacements[style][byte])
            break;
    }
    return size;
}

static void put_text(struct buffer *out, struct span text, enum escape_style style)
{
    for (size_t at = 0; at < text.size;) {
        const size_t plain = plain_size(span_drop(text, at), style);

        put_bytes(out, text.data + at, plain);
        at += plain;
        if (at < text.size)
            at += put_character(out, text, at, style);
    }
}

/* Other readers of TSV would take a leading quote for quoting. */
static void put_leading_quote(struct buffer *out, struct span *text, enum escape_style style)
{
    if (style == ESCAPE_TSV && lex_char(text, '"'))
        put_string(out, "\\x22");
}

void put_escaped(struct buffer *out, struct span text, enum escape_style style)
{
    put_leading_quote(out, &text, style);
    put_text(out, text, style);
}

void put_json_string(struct buffer *out, const char *before, struct span text)
{
    put_string(out, before);
    put_char(out, '"');
    put_text(out, text, ESCAPE_JSON);
    put_char(out, '"');
}

/* Takes whole words from the start of a stack, for as long as TSV changes only their separators. */
static void put_plain_frames(struct buffer *out, struct span *stack)
{
    char *const to = buffer_reserve(out, stack->size);
    size_t size = 0;

    for (; size + WORD_SIZE <= stack->size; size += WORD_SIZE) {
        const uint64_t word = word_load(stack->data + size);
        const uint64_t separators = word_matches(word, FRAME_SEPARATOR);

        if (word_matches(word, ';') || word_has_special(word | separators * ';', '\\'))
            break;
        word_store(to + size, word | separators * ';');
    }
    out->size += lex_take(stack, size).size;
}

void put_escaped_stack(struct buffer *out, struct span stack, enum escape_style style)
{
    put_leading_quote(out, &stack, style);
    if (style == ESCAPE_TSV)
        put_plain_frames(out, &stack);
    while (stack.size) {
        struct span frame = lex_until(&stack, FRAME_SEPARATOR);
        const bool is_last = span_end(frame) == span_end(stack);

        while (span_find_byte(frame, ';')) {
            put_text(out, lex_until(&frame, ';'), style);
            put_hex_escape(out, hex_introducer(style), ';');
        }
        put_text(out, frame, style);
        if (!is_last)
            put_char(out, ';');
    }
}

void put_unescaped(struct buffer *out, struct span text, enum escape_style style)
{
    static const char letters[] = "tnr\\", bytes[] = "\t\n\r\\";

    for (const char *backslash; (backslash = span_find_byte(text, '\\'));) {
        put_span(out, lex_take(&text, (size_t)(backslash - text.data)));

        const char *letter = text.size > 1 ? span_find_byte(span_of(letters), text.data[1]) : NULL;

        if (starts_with_hex_escape(text)) {
            put_char(out,
                     (char)(hex_digit_value(text.data[2]) * 16 + hex_digit_value(text.data[3])));
            lex_take(&text, 4);
        } else if (letter && style == ESCAPE_TSV) {
            put_char(out, bytes[letter - letters]);
            lex_take(&text, 2);
        } else {
            put_span(out, lex_take(&text, 1));
        }
    }
    put_span(out, text);
}
