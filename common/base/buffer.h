/* Bytes being written: a growing string, or, with a drain, a block writer. Starts zeroed. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/span.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

struct buffer {
    char *data; /* owned; moves as the buffer grows */
    size_t size, capacity;
    /* Optional. Called when the buffer is full; may take the bytes away and set size to 0. */
    void (*drain)(struct buffer *buffer);
};

void buffer_make_room(struct buffer *buffer, size_t size);

/* Where up to `size` bytes may be written; the caller then adds what it wrote to buffer->size. */
static inline char *buffer_reserve(struct buffer *buffer, size_t size)
{
    if (size >= buffer->capacity - buffer->size)
        buffer_make_room(buffer, size);
    return buffer->data + buffer->size;
}

static inline void put_bytes(struct buffer *out, const void *bytes, size_t size)
{
    if (size) {
        memcpy(buffer_reserve(out, size), bytes, size);
        out->size += size;
    }
}

static inline void put_span(struct buffer *out, struct span text)
{
    put_bytes(out, text.data, text.size);
}

static inline void put_string(struct buffer *out, const char *string)
{
    put_bytes(out, string, strlen(string));
}

static inline void put_char(struct buffer *out, char byte)
{
    *buffer_reserve(out, 1) = byte;
    out->size++;
}

static inline void put_repeated(struct buffer *out, char byte, size_t count)
{
    memset(buffer_reserve(out, count), byte, count);
    out->size += count;
}

/* Padded with spaces to `width` bytes; longer text is written whole. */
void put_left_aligned(struct buffer *out, struct span text, size_t width);
void put_right_aligned(struct buffer *out, struct span text, size_t width);

/* Too slow for a loop over rows: text/number.h has the fast forms. */
void put_format(struct buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);
void put_vformat(struct buffer *out, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The contents, valid until the next write. */
static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->data, buffer->size};
}

const char *buffer_string(struct buffer *buffer);

/* Replaces the contents with `text`, which must lie elsewhere. */
void buffer_set(struct buffer *buffer, struct span text);

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

#endif
