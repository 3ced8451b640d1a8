/* Text as Windows shells and Mac spreadsheets save it, turned into UTF-8 with line feeds. */
#include "unpack/decoder.h"

#include <errno.h>
#include <iconv.h>

struct encoded_stream {
    struct decoder decoder;
    const char *encoding;
    iconv_t converter;
    bool has_converter;
};

static size_t read_encoded(struct stream *stream, char *to, size_t room)
{
    struct encoded_stream *encoded = (struct encoded_stream *)stream;
    char *out = to;

    if (!encoded->has_converter)
        return stream_fail(stream, "this system cannot convert %s", encoded->encoding);
    for (size_t wanted = 1; out == to;) {
        const struct span bytes = input_peek(encoded->decoder.source, wanted);
        char *in = encoded->decoder.source->next;
        size_t left = bytes.size;

        if (bytes.size < wanted)
            return decoder_end(&encoded->decoder, bytes.size ? encoded->encoding : NULL);
        if (iconv(encoded->converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ &&
            out == to)
            return stream_fail(stream, "invalid %s", encoded->encoding);
        input_skip(encoded->decoder.source, bytes.size - left);
        wanted = left + 1;
    }
    return (size_t)(out - to);
}

static void close_encoded(struct stream *stream)
{
    struct encoded_stream *encoded = (struct encoded_stream *)stream;

    if (encoded->has_converter)
        iconv_close(encoded->converter);
    decoder_free(&encoded->decoder);
}

struct stream *stream_to_utf8(struct input *source, const char *encoding)
{
    struct encoded_stream *encoded =
        decoder_new(sizeof *encoded, source, read_encoded, close_encoded);

    encoded->encoding = encoding;
    encoded->converter = iconv_open("UTF-8", encoding);
    encoded->has_converter = (intptr_t)encoded->converter != -1;
    return &encoded->decoder.stream;
}

static size_t read_with_line_feeds(struct stream *stream, char *to, size_t room)
{
    const size_t size = decoder_copy(stream, to, room);

    for (size_t i = 0; i < size; i++)
        if (to[i] == '\r')
            to[i] = '\n';
    return size;
}

struct stream *stream_cr_to_lf(struct input *source)
{
    return decoder_new(sizeof(struct decoder), source, read_with_line_feeds, decoder_close);
}
