#include "paste/clean.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "base/word.h"
#include "text/lex.h"

enum { NO_BREAK_SPACE = 0xa0, LAST_CHARACTER = 0x10ffff };

static bool is_invisible(uint32_t character)
{
    return character == '\f' || character == 0xfeff || character == 0x200b || character == 0x2060;
}

static bool is_space_like(uint32_t character)
{
    return character == NO_BREAK_SPACE || (character >= 0x2000 && character <= 0x200a) ||
           character == 0x202f;
}

/* What follows an ampersand. */
static bool lex_entity(struct span *cursor, uint32_t *character)
{
    static const struct {
        const char *name;
        uint32_t character;
    } named[] = {{"lt;", '<'},   {"gt;", '>'},    {"amp;", '&'},
                 {"quot;", '"'}, {"apos;", '\''}, {"nbsp;", NO_BREAK_SPACE}};
    struct span rest = *cursor;
    uint64_t code = 0;
    int64_t decimal_code;

    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (lex_literal(cursor, named[i].name)) {
            *character = named[i].character;
            return true;
        }
    }
    if (lex_literal(&rest, "#x") || lex_literal(&rest, "#X"))
        lex_hex(&rest, &code);
    else if (lex_char(&rest, '#') && lex_count(&rest, &decimal_code))
        code = (uint64_t)decimal_code;
    if ((code < ' ' && code != '\t') || code > LAST_CHARACTER || !lex_char(&rest, ';'))
        return false;
    *character = (uint32_t)code;
    *cursor = rest;
    return true;
}

/* A terminal's colours, erasing or choice of character set; also as a pager shows them. */
static bool lex_control_sequence(struct span *cursor)
{
    if (span_is(*cursor, "^M"))
        return lex_literal(cursor, "^M");
    if (lex_literal(cursor, "\033[") || lex_literal(cursor, "^[[") ||
        lex_literal(cursor, "\u241b["))
        lex_run(cursor, "0123456789;:?");
    else if (!lex_literal(cursor, "\033("))
        return false;
    if (is_letter(lex_peek(*cursor)))
        lex_take(cursor, 1);
    return true;
}

static void clean_character(struct span *cursor, bool entities, struct buffer *out)
{
    uint32_t character = 0;
    const size_t size = utf8_decode(*cursor, &character);
    const struct span bytes = lex_take(cursor, size ? size : 1);

    if (size == 0) {
        /* In Latin-1, the no-break space is this one byte. */
        put_span(out, span_is(bytes, "\xa0") ? SPAN(" ") : bytes);
        return;
    }
    /* Text that went through two pages is escaped twice: &amp;lt; */
    while (entities && character == '&' && lex_entity(cursor, &character))
        continue;
    if (!is_invisible(character))
        put_utf8(out, is_space_like(character) ? ' ' : character);
}

static bool is_suspect(char byte)
{
    return byte == '&' || byte == '^' || byte == '\033' || byte == '\f' || (byte & 0x80);
}

static bool has_suspect(uint64_t word)
{
    return word_has_special(word, '&') | word_has_special(word, '^');
}

/* Nearly every line is clean, so whole words are tested first; a tab is a harmless false alarm. */
static size_t clean_prefix_size(struct span text)
{
    size_t size = 0;

    while (size + WORD_SIZE <= text.size && !has_suspect(word_load(text.data + size)))
        size += WORD_SIZE;
    if (size && text.size - size < WORD_SIZE && !has_suspect(word_load(span_end(text) - WORD_SIZE)))
        return text.size;
    while (size < text.size && !is_suspect(text.data[size]))
        size++;
    return size;
}

struct span clean_text(struct span text, bool entities, struct buffer *scratch)
{
    if (clean_prefix_size(text) == text.size)
        return text;
    scratch->size = 0;
    while (text.size) {
        put_span(scratch, lex_take(&text, clean_prefix_size(text)));
        if (text.size && !lex_control_sequence(&text))
            clean_character(&text, entities, scratch);
    }
    return buffer_span(scratch);
}
