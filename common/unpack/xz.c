/* Not through libarchive, which drops the last 64 KiB before a fault. */
#include "unpack/multistream.h"

#include <lzma.h>

struct xz_stream {
    struct multistream members;
    lzma_stream lzma;
};

static bool decode(struct multistream *members, struct decode_step *step)
{
    struct xz_stream *xz = (struct xz_stream *)members;
    lzma_ret result = step->starts_member ? lzma_stream_decoder(&xz->lzma, UINT64_MAX, 0) : LZMA_OK;

    xz->lzma.next_in = (const uint8_t *)step->in;
    xz->lzma.avail_in = step->in_size;
    xz->lzma.next_out = (uint8_t *)step->out;
    xz->lzma.avail_out = step->out_size;
    if (result == LZMA_OK)
        result = lzma_code(&xz->lzma, LZMA_RUN);
    step->in_size = (unsigned)xz->lzma.avail_in;
    step->out_size = (unsigned)xz->lzma.avail_out;
    if (result == LZMA_MEM_ERROR)
        stream_fail(&members->decoder.stream, "the xz window " BEYOND_MEMORY_LIMIT);
    else if (result != LZMA_OK && result != LZMA_BUF_ERROR && result != LZMA_STREAM_END)
        stream_fail(&members->decoder.stream, "bad xz data");
    return result == LZMA_STREAM_END;
}

static void close_xz(struct stream *stream)
{
    struct xz_stream *xz = (struct xz_stream *)stream;

    lzma_end(&xz->lzma);
    decoder_free(&xz->members.decoder);
}

struct stream *stream_xz(struct input *source)
{
    struct xz_stream *xz = decoder_new(sizeof *xz, source, multistream_read, close_xz);

    xz->members.format = "xz";
    xz->members.decode = decode;
    return &xz->members.decoder.stream;
}
