#include "unpack/multistream.h"

#include <zlib.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };

struct gzip_stream {
    struct multistream members;
    z_stream zlib;
};

static bool decode(struct multistream *members, struct decode_step *step)
{
    z_stream *zlib = &((struct gzip_stream *)members)->zlib;

    if (step->starts_member)
        inflateReset(zlib);
    zlib->next_in = (Bytef *)step->in;
    zlib->avail_in = step->in_size;
    zlib->next_out = (Bytef *)step->out;
    zlib->avail_out = step->out_size;

    const int result = inflate(zlib, Z_NO_FLUSH);

    step->in_size = zlib->avail_in;
    step->out_size = zlib->avail_out;
    if (result != Z_OK && result != Z_BUF_ERROR && result != Z_STREAM_END)
        stream_fail(&members->decoder.stream, "bad gzip data: %s",
                    zlib->msg ? zlib->msg : zError(result));
    return result == Z_STREAM_END;
}

static void close_gzip(struct stream *stream)
{
    struct gzip_stream *gzip = (struct gzip_stream *)stream;

    inflateEnd(&gzip->zlib);
    decoder_free(&gzip->members.decoder);
}

struct stream *stream_gzip(struct input *source)
{
    struct gzip_stream *gzip = decoder_new(sizeof *gzip, source, multistream_read, close_gzip);

    gzip->members.format = "gzip";
    gzip->members.decode = decode;
    if (inflateInit2(&gzip->zlib, GZIP_WINDOW_BITS) != Z_OK)
        memory_checked(NULL);
    return &gzip->members.decoder.stream;
}
