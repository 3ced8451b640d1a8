/* What the streams that decode another input share. Private to unpack/. */
#ifndef UNPACK_DECODER_H
#define UNPACK_DECODER_H

#include "base/memory.h"
#include "io/input.h"

#define BEYOND_MEMORY_LIMIT "does not fit within the limit of memory"

enum { LONGEST_MAGIC = 10 };

/* Looks no further than the first line, so that a slow pipe of text is not kept waiting. */
struct span peek_first_line(struct input *in, size_t most);

/* The first member of each decoder. */
struct decoder {
    struct stream stream;
    struct input *source; /* owned */
};

/* Allocates `size` zeroed bytes that start with a decoder. */
static inline void *decoder_new(size_t size, struct input *source,
                                size_t (*read)(struct stream *, char *, size_t),
                                void (*close)(struct stream *))
{
    struct decoder *decoder = ecalloc(1, size);

    *decoder = (struct decoder){
        {.read = read, .close = close, .may_block = source->stream->may_block}, source};
    return decoder;
}

/* The source has ended: passes its failure on, or reports that `unfinished` data was cut off. */
static inline size_t decoder_end(struct decoder *decoder, const char *unfinished)
{
    if (decoder->source->stream->error[0])
        return stream_fail(&decoder->stream, "%s", decoder->source->stream->error);
    return unfinished ? stream_fail(&decoder->stream, "%s data is cut off", unfinished) : 0;
}

/* The `read` of a decoder that changes nothing. */
static inline size_t decoder_copy(struct stream *stream, char *to, size_t room)
{
    struct decoder *decoder = (struct decoder *)stream;
    const struct span bytes = span_take(input_peek(decoder->source, 1), room);

    if (bytes.size == 0)
        return decoder_end(decoder, NULL);
    memcpy(to, bytes.data, bytes.size);
    input_skip(decoder->source, bytes.size);
    return bytes.size;
}

static inline void decoder_free(struct decoder *decoder)
{
    input_discard(decoder->source);
    free(decoder);
}

/* The `close` of one that owns nothing else. */
static inline void decoder_close(struct stream *stream)
{
    decoder_free((struct decoder *)stream);
}

#endif
