#include "table/read/fields.h"

#include "base/limits.h"
#include "text/lex.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SAMPLE_LINES = 20, LONGEST_NAME = 200, MOST_WORDS = 4 };

char fields_separator(struct span head)
{
    size_t tabs = 0, commas = 0, semicolons = 0;
    struct span line;

    for (int i = 0; i < SAMPLE_LINES && lex_line(&head, &line); i++) {
        for (const char *separator = "\t,;"; *separator; separator++)
            if (header_likeness(line, *separator) == HEADER_SURE)
                return *separator;
        tabs += span_find_byte(line, '\t') != NULL;
        commas += span_find_byte(line, ',') != NULL;
        semicolons += span_find_byte(line, ';') != NULL;
    }
    if (tabs * 2 >= commas && (tabs || !semicolons))
        return '\t';
    return semicolons > commas ? ';' : ',';
}

/* The size of a quoted field through its closing quote, or 0 if it has none. */
static size_t quoted_size(struct span text)
{
    for (size_t i = 1; i < text.size; i++)
        if (text.data[i] == '"' && (++i == text.size || text.data[i] != '"'))
            return i;
    return 0;
}

bool lex_field(struct span *record, char separator, struct span *field)
{
    const size_t quoted = lex_peek(*record) == '"' ? quoted_size(*record) : 0;
    const char *end = span_find_byte(span_drop(*record, quoted), separator);

    *field = lex_take(record, end ? (size_t)(end - record->data) : record->size);
    return lex_char(record, separator);
}

#ifdef __SSE2__
bool split_plain_line(struct span line, struct span *fields, size_t count)
{
    const char *start = line.data;

    for (size_t offset = 0; offset < line.size; offset += 16) {
        const __m128i bytes = _mm_loadu_si128((const void *)(line.data + offset));
        const __m128i odd = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                         _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        const int inside = line.size - offset < 16 ? (1 << (line.size - offset)) - 1 : 0xffff;

        if (_mm_movemask_epi8(odd) & inside)
            return false;
        for (int tabs = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\t'))) & inside;
             tabs; tabs &= tabs - 1) {
            const char *tab = line.data + offset + __builtin_ctz((unsigned)tabs);

            if (--count == 0)
                return false;
            *fields++ = span_between(start, tab);
            start = tab + 1;
        }
    }
    *fields = span_between(start, span_end(line));
    return count == 1;
}
#else
bool split_plain_line(struct span line, struct span *fields, size_t count)
{
    (void)line, (void)fields, (void)count;
    return false;
}
#endif

bool fields_are_open(struct span record, char separator)
{
    struct span field;

    do {
        if (lex_peek(record) == '"' && !quoted_size(record))
            return true;
    } while (lex_field(&record, separator, &field));
    return false;
}

struct span field_content(struct span field)
{
    lex_literal(&field, "\xef\xbb\xbf"); /* cat leaves a byte-order mark in mid-stream */
    field = span_trim(field);
    if (lex_peek(field) == '"' && quoted_size(field) == field.size)
        return span_trim((struct span){field.data + 1, field.size - 2});
    return field;
}

/* A comma inside brackets, as in "f [0xa, 0xb] (8 bytes)", separates no columns. */
static bool has_open_bracket(struct span name)
{
    return !span_find_byte(name, '(') != !span_find_byte(name, ')') ||
           !span_find_byte(name, '[') != !span_find_byte(name, ']');
}

static bool could_be_name(struct span name)
{
    struct span rest = name;
    struct decimal number;
    int words = 0;

    if (name.size == 0 || name.size > LONGEST_NAME || span_find_byte(name, '\t') ||
        has_open_bracket(name) ||
        !(is_letter(name.data[0]) || is_digit(name.data[0]) || name.data[0] == '_'))
        return false;
    if (lex_scientific(&rest, &number) && !is_letter(lex_peek(rest)))
        return false;
    while (lex_word(&name).size)
        words++;
    return words <= MOST_WORDS;
}

static void put_lower_case_name(struct buffer *out, struct span name)
{
    out->size = 0;
    put_column_name(out, name);
    for (size_t i = 0; i < out->size; i++)
        if (is_letter(out->data[i]))
            out->data[i] |= 0x20;
}

enum header_likeness header_likeness(struct span line, char separator)
{
    struct buffer lower = {0};
    size_t count = 0, known = 0;
    bool has_more = true, all_are_names = true;

    while (has_more && all_are_names && count <= LIMIT_COLUMNS) {
        struct span name;

        has_more = lex_field(&line, separator, &name);
        name = field_content(name);
        if (count && name.size == 0 && !span_trim(line).size)
            break; /* a separator at the end of the line */
        all_are_names = could_be_name(name);
        count++;
        if (all_are_names) {
            put_lower_case_name(&lower, name);
            known += column_meaning(buffer_span(&lower)) != MEANS_UNKNOWN;
        }
    }
    buffer_free(&lower);
    if (!all_are_names)
        return HEADER_NOT;
    return count > 1 && (known || count > LIMIT_COLUMNS) ? HEADER_SURE : HEADER_POSSIBLE;
}

/* The case of an event matters: Xdebug's Time is a cost, and our time a label. */
static void fold_case(struct header *header)
{
    struct header folded = {0};
    struct buffer lower = {0};

    for (size_t i = 0; i < header->count; i++) {
        const struct span name = span_of(header->columns[i].name);

        put_lower_case_name(&lower, name);

        const bool is_ours = column_meaning(buffer_span(&lower)) != MEANS_UNKNOWN &&
                             !(i == 0 && span_is(buffer_span(&lower), "time"));

        header_add(&folded, is_ours ? buffer_span(&lower) : name);
    }
    buffer_free(&lower);
    header_free(header);
    *header = folded;
}

void header_parse(struct header *header, struct span line, char separator)
{
    bool has_label = false, has_capitals = false;

    for (bool has_more = true; has_more && header->count <= LIMIT_COLUMNS;) {
        struct span name;

        has_more = lex_field(&line, separator, &name);
        if (field_content(name).size) {
            header_add(header, field_content(name));
            has_label |= header->columns[header->count - 1].role == ROLE_LABEL;
            has_capitals |= span_starts(field_content(name), "Incl") ||
                            span_starts(field_content(name), "Self");
        }
    }
    if (!has_label || has_capitals)
        fold_case(header);
}
