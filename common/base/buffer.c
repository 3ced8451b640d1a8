#include "base/buffer.h"

#include "base/memory.h"

#include <stdio.h>

void buffer_make_room(struct buffer *buffer, size_t size)
{
    if (buffer->drain)
        buffer->drain(buffer);
    RESERVE(buffer->data, buffer->capacity, buffer->size + size + 1);
}

void put_left_aligned(struct buffer *out, struct span text, size_t width)
{
    put_span(out, text);
    if (width > text.size)
        put_repeated(out, ' ', width - text.size);
}

void put_right_aligned(struct buffer *out, struct span text, size_t width)
{
    if (width > text.size)
        put_repeated(out, ' ', width - text.size);
    put_span(out, text);
}

void put_vformat(struct buffer *out, const char *format, va_list arguments)
{
    va_list measured;

    va_copy(measured, arguments);
    const int size = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (size > 0) {
        vsnprintf(buffer_reserve(out, (size_t)size + 1), (size_t)size + 1, format, arguments);
        out->size += (size_t)size;
    }
}

void put_format(struct buffer *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    put_vformat(out, format, arguments);
    va_end(arguments);
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_set(struct buffer *buffer, struct span text)
{
    buffer->size = 0;
    put_span(buffer, text);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){.drain = buffer->drain};
}
