/* gzip: any number of members, and the zeros that tape blocking leaves after them. */
#include "io/decoder.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, LARGEST_STEP = 1 << 30 };

struct gzip_stream {
    struct decoder decoder;
    z_stream zlib;
    bool inside_member;
    bool may_hold_output;
};

static size_t read_gzip(struct stream *stream, char *to, size_t room)
{
    struct gzip_stream *gzip = (struct gzip_stream *)stream;
    z_stream *zlib = &gzip->zlib;

    zlib->next_out = (Bytef *)to;
    zlib->avail_out = (uInt)(room < LARGEST_STEP ? room : LARGEST_STEP);
    while (zlib->next_out == (Bytef *)to && !stream->error[0]) {
        const struct span bytes = input_peek(gzip->decoder.source, gzip->may_hold_output ? 0 : 1);

        if (bytes.size == 0 && !gzip->may_hold_output)
            return decoder_end(&gzip->decoder, gzip->inside_member ? "gzip" : NULL);
        if (!gzip->inside_member && bytes.data[0] == '\0') {
            input_skip(gzip->decoder.source, 1);
            continue;
        }
        zlib->next_in = (const Bytef *)bytes.data;
        zlib->avail_in = (uInt)bytes.size;

        const int result = inflate(zlib, Z_NO_FLUSH);

        input_skip(gzip->decoder.source, bytes.size - zlib->avail_in);
        gzip->inside_member = result != Z_STREAM_END;
        gzip->may_hold_output = gzip->inside_member && zlib->avail_out == 0;
        if (result == Z_STREAM_END)
            inflateReset(zlib);
        else if (result != Z_OK && result != Z_BUF_ERROR)
            stream_fail(stream, "bad gzip data: %s", zlib->msg ? zlib->msg : zError(result));
    }
    return (size_t)(zlib->next_out - (Bytef *)to);
}

static void close_gzip(struct stream *stream)
{
    struct gzip_stream *gzip = (struct gzip_stream *)stream;

    inflateEnd(&gzip->zlib);
    decoder_free(&gzip->decoder);
}

struct stream *stream_gzip(struct input *source)
{
    struct gzip_stream *gzip = decoder_new(sizeof *gzip, source, read_gzip, close_gzip);

    if (inflateInit2(&gzip->zlib, GZIP_WINDOW_BITS) != Z_OK)
        memory_checked(NULL);
    return &gzip->decoder.stream;
}
