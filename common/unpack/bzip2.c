/* Not through libarchive, which takes a later member with a damaged start for the end. */
#include "unpack/multistream.h"

#include <bzlib.h>

struct bzip2_stream {
    struct multistream members;
    bz_stream bz;
};

static bool decode(struct multistream *members, struct decode_step *step)
{
    struct bzip2_stream *bzip2 = (struct bzip2_stream *)members;
    int result = step->starts_member ? BZ2_bzDecompressInit(&bzip2->bz, 0, 0) : BZ_OK;

    bzip2->bz.next_in = step->in;
    bzip2->bz.avail_in = step->in_size;
    bzip2->bz.next_out = step->out;
    bzip2->bz.avail_out = step->out_size;
    if (result == BZ_OK)
        result = BZ2_bzDecompress(&bzip2->bz);
    step->in_size = bzip2->bz.avail_in;
    step->out_size = bzip2->bz.avail_out;
    if (result == BZ_STREAM_END)
        BZ2_bzDecompressEnd(&bzip2->bz);
    else if (result == BZ_MEM_ERROR)
        stream_fail(&members->decoder.stream, "the bzip2 window " BEYOND_MEMORY_LIMIT);
    else if (result != BZ_OK)
        stream_fail(&members->decoder.stream, "bad bzip2 data");
    return result == BZ_STREAM_END;
}

static void close_bzip2(struct stream *stream)
{
    struct bzip2_stream *bzip2 = (struct bzip2_stream *)stream;

    if (bzip2->members.inside_member)
        BZ2_bzDecompressEnd(&bzip2->bz);
    decoder_free(&bzip2->members.decoder);
}

struct stream *stream_bzip2(struct input *source)
{
    struct bzip2_stream *bzip2 = decoder_new(sizeof *bzip2, source, multistream_read, close_bzip2);

    bzip2->members.format = "bzip2";
    bzip2->members.decode = decode;
    return &bzip2->members.decoder.stream;
}
