#include "base/span.h"

#include <strings.h>

const char *span_find_last_byte(struct span text, char byte)
{
    return text.size ? memrchr(text.data, byte, text.size) : NULL;
}

const char *span_find(struct span text, const char *needle)
{
    return text.size ? memmem(text.data, text.size, needle, strlen(needle)) : NULL;
}

const char *span_find_last(struct span text, const char *needle)
{
    struct span before = text;

    for (const char *at; (at = span_find_last_byte(before, needle[0]));) {
        if (span_starts(span_between(at, span_end(text)), needle))
            return at;
        before = span_between(text.data, at);
    }
    return NULL;
}

struct span base_name(struct span path)
{
    const char *slash = span_find_last_byte(path, '/');

    return slash && slash + 1 < span_end(path) ? span_between(slash + 1, span_end(path)) : path;
}

size_t span_shared_size(struct span a, struct span b)
{
    const size_t most = a.size < b.size ? a.size : b.size;
    size_t size = 0;

    while (size + WORD_SIZE <= most && word_load(a.data + size) == word_load(b.data + size))
        size += WORD_SIZE;
    while (size < most && a.data[size] == b.data[size])
        size++;
    return size;
}

int span_compare(struct span a, struct span b)
{
    const size_t shared = a.size < b.size ? a.size : b.size;
    const int order = shared ? memcmp(a.data, b.data, shared) : 0;

    return order ? order : (a.size > b.size) - (a.size < b.size);
}

bool span_is_caseless(struct span text, const char *string)
{
    return text.size == strlen(string) &&
           (text.size == 0 || strncasecmp(text.data, string, text.size) == 0);
}

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\f';
}

struct span span_trim_end(struct span text)
{
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

struct span span_trim(struct span text)
{
    text = span_drop(text, span_leading_spaces(text));
    while (text.size && is_space(text.data[0]))
        text = span_drop(text, 1);
    return span_trim_end(text);
}
