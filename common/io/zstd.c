/* Zstandard: any number of frames, skippable ones too, with windows up to the largest. */
#include "io/decoder.h"

#include <zstd.h>

struct zstd_stream {
    struct decoder decoder;
    ZSTD_DCtx *context;
    bool inside_frame;
    bool may_hold_output;
};

static size_t read_zstd(struct stream *stream, char *to, size_t room)
{
    struct zstd_stream *zstd = (struct zstd_stream *)stream;
    ZSTD_outBuffer out = {.size = room};

    out.dst = to;
    while (out.pos == 0) {
        const struct span bytes = input_peek(zstd->decoder.source, zstd->may_hold_output ? 0 : 1);
        ZSTD_inBuffer in = {bytes.data, bytes.size, 0};

        if (bytes.size == 0 && !zstd->may_hold_output)
            return decoder_end(&zstd->decoder, zstd->inside_frame ? "zstd" : NULL);

        const size_t result = ZSTD_decompressStream(zstd->context, &out, &in);

        if (ZSTD_isError(result))
            return stream_fail(stream, "bad zstd data: %s", ZSTD_getErrorName(result));
        input_skip(zstd->decoder.source, in.pos);
        zstd->inside_frame = result != 0;
        zstd->may_hold_output = zstd->inside_frame && out.pos == out.size;
    }
    return out.pos;
}

static void close_zstd(struct stream *stream)
{
    struct zstd_stream *zstd = (struct zstd_stream *)stream;

    ZSTD_freeDCtx(zstd->context);
    decoder_free(&zstd->decoder);
}

struct stream *stream_zstd(struct input *source)
{
    struct zstd_stream *zstd = decoder_new(sizeof *zstd, source, read_zstd, close_zstd);

    zstd->context = memory_checked(ZSTD_createDCtx());
    ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return &zstd->decoder.stream;
}
