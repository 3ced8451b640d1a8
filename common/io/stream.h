/* A source of bytes: a file, a decompressor, an archive member. Read through io/input.h. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include "base/buffer.h"

struct input;

/* The first member of each kind of stream. */
struct stream {
    /* Reads at least one byte, or returns 0 at the end; `error` then says if that came early. */
    size_t (*read)(struct stream *stream, char *to, size_t room);
    void (*close)(struct stream *stream); /* frees the stream and what it owns */
    bool may_block;                       /* reads can wait on another program */
    char error[200];
};

/* Records the first failure. Returns 0, for `read` to return. */
size_t stream_fail(struct stream *stream, const char *format, ...) PRINTF_LIKE(2, 3);

/* A stream that has failed is not read again. */
static inline size_t stream_read(struct stream *stream, char *to, size_t room)
{
    return stream->error[0] ? 0 : stream->read(stream, to, room);
}

/* Takes over `inner`, and reads it on a second thread once it proves large. */
struct stream *stream_readahead(struct stream *inner);

/* Takes over the descriptor, unless it is standard input. */
struct stream *stream_from_descriptor(int descriptor);

/* Takes over the buffer's bytes and leaves it empty. */
struct stream *stream_from_buffer(struct buffer *bytes);

/* Decoders. Each takes over `source`, and fails when it does. */
struct stream *stream_zstd(struct input *source);
struct stream *stream_gzip(struct input *source);
struct stream *stream_xz(struct input *source);
struct stream *stream_bzip2(struct input *source);
struct stream *stream_to_utf8(struct input *source, const char *encoding);
struct stream *stream_cr_to_lf(struct input *source);

#endif
