/* Zstandard: any number of frames, skippable ones too, with windows up to the largest. */
#include "unpack/decoder.h"

#include <zstd.h>
#include <zstd_errors.h>

enum { BLOCK_HEADER_SIZE = 3 };

struct zstd_stream {
    struct decoder decoder;
    ZSTD_DCtx *context;
    size_t hint; /* how much input the library would like next; 0 between frames */
    bool may_hold_output;
};

/*
 * A call that fails does not say what it has written. So each gets one block or one header, and
 * nothing while output is left from the last; the library's hint is a block and the next header.
 */
static struct span next_piece(const struct zstd_stream *zstd)
{
    if (zstd->may_hold_output)
        return SPAN("");
    return span_take(input_peek(zstd->decoder.source, 1), zstd->hint > BLOCK_HEADER_SIZE
                                                              ? zstd->hint - BLOCK_HEADER_SIZE
                                                              : BLOCK_HEADER_SIZE);
}

static size_t fail(struct stream *stream, size_t error)
{
    if (ZSTD_getErrorCode(error) == ZSTD_error_memory_allocation)
        return stream_fail(stream, "the zstd window " BEYOND_MEMORY_LIMIT);
    return stream_fail(stream, "bad zstd data: %s", ZSTD_getErrorName(error));
}

static size_t read_zstd(struct stream *stream, char *to, size_t room)
{
    struct zstd_stream *zstd = (struct zstd_stream *)stream;
    ZSTD_outBuffer out = {.size = room};

    out.dst = to;
    while (out.pos == 0) {
        const struct span piece = next_piece(zstd);
        ZSTD_inBuffer in = {piece.data, piece.size, 0};

        if (piece.size == 0 && !zstd->may_hold_output)
            return decoder_end(&zstd->decoder, zstd->hint ? "zstd" : NULL);
        zstd->hint = ZSTD_decompressStream(zstd->context, &out, &in);
        if (ZSTD_isError(zstd->hint))
            return fail(stream, zstd->hint);
        input_skip(zstd->decoder.source, in.pos);
        zstd->may_hold_output = zstd->hint && out.pos == out.size;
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
