/* xz and bzip2, which libarchive reads as archives of one entry. */
#include "io/unpacker.h"

enum { ENOUGH_PADDING = 512 };

/* libarchive ends quietly at what is no bzip2 stream, such as one with a damaged start. */
static size_t check_end(struct unpacker *unpacker)
{
    const size_t zeros = unpacker_drain(unpacker);
    const uint64_t used = (uint64_t)unpacker->library->filter_bytes(unpacker->archive, -1);

    decoder_end(&unpacker->decoder, NULL);
    if (zeros < ENOUGH_PADDING && used + zeros < input_offset(unpacker->decoder.source))
        stream_fail(&unpacker->decoder.stream, "cannot unpack: the data is damaged or cut off");
    return 0;
}

static size_t read_entry(struct stream *stream, char *to, size_t room)
{
    struct unpacker *unpacker = (struct unpacker *)stream;
    const size_t size = unpacker_read(unpacker, stream, to, room);

    return size || stream->error[0] ? size : check_end(unpacker);
}

static void close_entry(struct stream *stream)
{
    unpacker_free((struct unpacker *)stream);
}

struct stream *stream_xz_or_bzip2(struct input *source)
{
    struct unpacker *unpacker = unpacker_new(sizeof *unpacker, source, ENOUGH_PADDING);
    struct archive_entry *entry;

    unpacker->decoder.stream.read = read_entry;
    unpacker->decoder.stream.close = close_entry;
    if (unpacker->archive) {
        unpacker->library->read_support_filter_xz(unpacker->archive);
        unpacker->library->read_support_filter_bzip2(unpacker->archive);
        unpacker->library->read_support_format_raw(unpacker->archive);
        unpacker->library->read_support_format_empty(unpacker->archive);
        unpacker_start(unpacker);
        unpacker_next(unpacker, &entry);
    }
    return &unpacker->decoder.stream;
}
