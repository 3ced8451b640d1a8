#include "text/suffix.h"

#include "text/lex.h"

struct span cut_word(struct span *text)
{
    const struct span trimmed = span_trim_end(*text);

    for (*text = trimmed; text->size && !is_blank(text->data[text->size - 1]);)
        text->size--;
    return span_drop(trimmed, text->size);
}

bool cut_literal(struct span *text, const char *suffix)
{
    if (!span_ends(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

bool cut_count(struct span *text, char mark, int64_t *count)
{
    size_t size = text->size;

    while (size && is_digit(text->data[size - 1]))
        size--;

    struct span digits = span_drop(*text, size);

    if (size == 0 || text->data[size - 1] != mark || !lex_count(&digits, count))
        return false;
    text->size = size - 1;
    return true;
}

bool cut_offset(struct span *text, uint64_t *offset)
{
    const char *plus = span_find_last_byte(*text, '+');
    struct span digits = plus ? span_between(plus + 1, span_end(*text)) : SPAN("");
    uint64_t value;

    if (!lex_address(&digits, &value) || digits.size)
        return false;
    *text = span_between(text->data, plus);
    *offset = value;
    return true;
}

bool cut_parenthesised(struct span *text, struct span *inside)
{
    size_t open = text->size, depth = 0;

    if (!span_ends(*text, ")"))
        return false;
    do {
        depth += text->data[--open] == ')';
        depth -= text->data[open] == '(';
    } while (depth && open);
    if (depth || (open && !is_blank(text->data[open - 1])))
        return false;
    *inside = span_between(text->data + open + 1, span_end(*text) - 1);
    *text = span_trim_end(span_take(*text, open));
    return true;
}
