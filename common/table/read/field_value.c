#include "table/read/field_value.h"

#include "table/read/fields.h"
#include "text/lex.h"

/* awk and spreadsheets round large numbers to this form; a small ratio loses nothing that adds. */
static bool has_positive_exponent(struct span text)
{
    lex_run(&text, DIGITS "-+.");
    return (lex_char(&text, 'e') || lex_char(&text, 'E')) && lex_peek(text) != '-';
}

bool decode_number(struct span field, struct cell *cell)
{
    struct span rest = field;
    struct decimal number = {0, 0};

    if (!lex_count(&rest, &number.units) || rest.size) {
        rest = field_content(field);
        if (rest.size == 0) {
            *cell = cell_empty();
            return true;
        }
        lex_char(&rest, '+');
        if (has_positive_exponent(rest) || !lex_scientific(&rest, &number) || rest.size)
            return false;
    }
    *cell = cell_decimal(number);
    return true;
}

const char *why_not_a_number(struct span field)
{
    struct span rest = field = field_content(field);

    if (!looks_like_number(field))
        return "is not a number";
    if (has_positive_exponent(field))
        return "has lost digits to an exponent; write numbers in full";
    if (span_find_byte(field, ','))
        return "has a decimal or thousands comma; write numbers bare, with a point";
    if (decode_number(field, &(struct cell){0}))
        return "seems to have a thousands point; write numbers bare";
    lex_run(&rest, DIGITS "-.");
    return rest.size || span_find_byte(field, '.') != span_find_last_byte(field, '.')
               ? "has separators or a unit; write numbers bare"
               : "overflows the limit of signed 64 bits";
}

bool looks_like_number(struct span text)
{
    const bool has_comma = span_find_byte(text, ',') != NULL;
    struct span rest = text;

    lex_run(&rest, "+-");
    if (!is_digit(lex_peek(rest)) && lex_peek(rest) != '.')
        return false;
    lex_run(&rest, DIGITS ".,' \xc2\xa0\xe2\x80\xaf");
    if ((lex_char(&rest, 'e') || lex_char(&rest, 'E')) &&
        (lex_run(&rest, "+-").size != 1 || !lex_run(&rest, DIGITS).size))
        return false;
    if (rest.size || span_is(text, "."))
        return false;

    /* 1.234.567 is a number somewhere; 1.2.3 is a version. */
    const char *last_point = span_find_last_byte(text, '.');

    return has_comma || span_find_byte(text, '.') == last_point ||
           span_end(text) - last_point == sizeof ".567" - 1;
}

struct cell decode_plain_label(struct span field, enum column_meaning meaning)
{
    struct span rest = field;
    struct decimal number;
    uint64_t address;

    if (meaning == MEANS_ORDINAL && lex_decimal(&rest, ".", &number) && rest.size == 0)
        return cell_decimal(number);
    if (meaning == MEANS_ADDRESS && lex_address(&rest, &address) && rest.size == 0)
        return cell_address(address);
    return cell_text(field);
}

static struct span unquote(struct span field, struct buffer *storage)
{
    const size_t start = storage->size;

    if (field.size < 2 || field.data[0] != '"' || field.data[field.size - 1] != '"')
        return field;
    for (size_t i = 1; i + 1 < field.size; i += field.data[i] == '"' ? 2 : 1)
        put_char(storage, field.data[i]);
    return span_drop(buffer_span(storage), start);
}

/* Eight bytes at a time: stacks are most of the bytes in any table that has them. */
struct cell decode_plain_stack(struct span text, struct buffer *out)
{
    char *to = buffer_reserve(out, text.size);
    size_t at = 0;

    _Static_assert(FRAME_SEPARATOR == 0, "a semicolon is cleared");
    for (; at + WORD_SIZE <= text.size; at += WORD_SIZE) {
        const uint64_t word = word_load(text.data + at);
        word_store(to + at, word ^ word_matches(word, ';') * ';');
    }
    for (; at < text.size; at++)
        to[at] = (char)(text.data[at] == ';' ? FRAME_SEPARATOR : text.data[at]);
    out->size += text.size;
    return cell_stack((struct span){to, text.size});
}

struct cell decode_label(struct span field, enum column_meaning meaning, enum escape_style style,
                         struct buffer *storage)
{
    struct span text = unquote(field, storage);
    const size_t start = storage->size;

    if (style == ESCAPE_CSV && text.size > 1 && span_find_byte(SPAN("=+-@'"), text.data[1]))
        lex_char(&text, '\'');
    if (meaning == MEANS_STACK && !span_find_byte(text, '\\'))
        return decode_plain_stack(text, storage);
    while (meaning == MEANS_STACK && span_find_byte(text, ';')) {
        put_unescaped(storage, lex_until(&text, ';'), style);
        put_char(storage, FRAME_SEPARATOR);
    }
    put_unescaped(storage, text, style);
    text = span_drop(buffer_span(storage), start);
    return meaning == MEANS_STACK ? cell_stack(text) : decode_plain_label(text, meaning);
}
