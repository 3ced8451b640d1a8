#include "io/stream.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "io/output.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct file_stream {
    struct stream stream;
    int descriptor;
};

struct memory_stream {
    struct stream stream;
    struct buffer bytes;
    size_t position;
};

size_t stream_fail(struct stream *stream, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!stream->error[0])
        vsnprintf(stream->error, sizeof stream->error, format, arguments);
    va_end(arguments);
    return 0;
}

static bool is_readable(int descriptor, int timeout_ms)
{
    struct pollfd request = {.fd = descriptor, .events = POLLIN};

    return poll(&request, 1, timeout_ms) > 0;
}

static size_t read_file(struct stream *stream, char *to, size_t room)
{
    const int descriptor = ((struct file_stream *)stream)->descriptor;

    if (stream->may_block && has_turn() && !is_readable(descriptor, 0))
        output_flush();
    for (;;) {
        const ssize_t size = read(descriptor, to, room);

        if (size >= 0)
            return (size_t)size;
        if (errno == EAGAIN)
            is_readable(descriptor, -1);
        else if (errno != EINTR)
            return stream_fail(stream, "cannot read: %s", strerror(errno));
    }
}

static void close_file(struct stream *stream)
{
    const int descriptor = ((struct file_stream *)stream)->descriptor;

    if (descriptor != STDIN_FILENO)
        close(descriptor);
    free(stream);
}

struct stream *stream_from_descriptor(int descriptor)
{
    struct file_stream *file = emalloc(sizeof *file);
    struct stat status;

    *file = (struct file_stream){{.read = read_file, .close = close_file}, descriptor};
    file->stream.may_block = fstat(descriptor, &status) == 0 && !S_ISREG(status.st_mode);
    return &file->stream;
}

static size_t read_memory(struct stream *stream, char *to, size_t room)
{
    struct memory_stream *memory = (struct memory_stream *)stream;
    const struct span part =
        span_take(span_drop(buffer_span(&memory->bytes), memory->position), room);

    if (part.size)
        memcpy(to, part.data, part.size);
    memory->position += part.size;
    return part.size;
}

static void close_memory(struct stream *stream)
{
    buffer_free(&((struct memory_stream *)stream)->bytes);
    free(stream);
}

struct stream *stream_from_buffer(struct buffer *bytes)
{
    struct memory_stream *memory = emalloc(sizeof *memory);

    *memory = (struct memory_stream){{.read = read_memory, .close = close_memory}, *bytes, 0};
    *bytes = (struct buffer){.drain = bytes->drain};
    return &memory->stream;
}
