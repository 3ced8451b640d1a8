/* A borrowed run of bytes. A span owns nothing and need not end in NUL. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include "base/word.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *data; /* may be NULL when size is 0 */
    size_t size;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})

/* The two arguments of "%.*s", cut short so that a huge name cannot flood a message. */
#define SPAN_QUOTE(span)                                                                           \
    (int)((span).size < 120 ? (span).size : 120), (span).size ? (span).data : ""

static inline struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span text)
{
    return text.size ? text.data + text.size : text.data;
}

/* The first `size` bytes, or all if there are fewer. */
static inline struct span span_take(struct span text, size_t size)
{
    return (struct span){text.data, size < text.size ? size : text.size};
}

/* All but the first `size` bytes, which must exist. */
static inline struct span span_drop(struct span text, size_t size)
{
    return size ? (struct span){text.data + size, text.size - size} : text;
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(struct span text, const char *string)
{
    return span_equal(text, span_of(string));
}

static inline bool span_starts(struct span text, const char *prefix)
{
    const size_t size = strlen(prefix);

    return size == 0 || (text.size >= size && memcmp(text.data, prefix, size) == 0);
}

static inline bool span_ends(struct span text, const char *suffix)
{
    const size_t size = strlen(suffix);

    return text.size >= size && span_is(span_drop(text, text.size - size), suffix);
}

/* How many spaces the text starts with. Reports are padded with long runs, so it takes words. */
static inline size_t span_leading_spaces(struct span text)
{
    size_t size = 0;

    for (; size + WORD_SIZE <= text.size; size += WORD_SIZE) {
        const uint64_t others = word_load(text.data + size) ^ EACH_BYTE(' ');

        if (others)
            return size + (size_t)__builtin_ctzll(others) / 8;
    }
    while (size < text.size && text.data[size] == ' ')
        size++;
    return size;
}

/* The searches return NULL when nothing is found. */
static inline const char *span_find_byte(struct span text, char byte)
{
    return text.size ? memchr(text.data, byte, text.size) : NULL;
}

const char *span_find_last_byte(struct span text, char byte);
const char *span_find(struct span text, const char *needle);
const char *span_find_last(struct span text, const char *needle);

/* A path without its folders. */
struct span base_name(struct span path);

/* How many bytes the two have in common at their start. */
size_t span_shared_size(struct span a, struct span b);

/* Bytewise, as strcmp. */
int span_compare(struct span a, struct span b);

/* As span_is, ignoring the case of ASCII letters. */
bool span_is_caseless(struct span text, const char *string);

/* Without spaces, tabs, carriage returns and form feeds at the end, or at both ends. */
struct span span_trim_end(struct span text);
struct span span_trim(struct span text);

#endif
