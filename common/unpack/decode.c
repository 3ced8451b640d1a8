#include "unpack/decode.h"

#include "base/diag.h"
#include "base/limits.h"
#include "text/lex.h"
#include "unpack/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LONGEST_FIRST_LINE = 4096 };

static bool has_magic(struct span head, size_t at, struct span magic)
{
    return head.size >= at && span_equal(span_take(span_drop(head, at), magic.size), magic);
}

static bool is_zstd(struct span head)
{
    const bool is_skippable = has_magic(head, 1, SPAN("\x2a\x4d\x18")) && head.data[0] >> 4 == 5;

    return is_skippable || has_magic(head, 0, SPAN("\x28\xb5\x2f\xfd"));
}

static bool is_bzip2(struct span head)
{
    return has_magic(head, 0, SPAN("BZh")) &&
           (has_magic(head, 4, SPAN("1AY&SY")) ||
            has_magic(head, 4, SPAN("\x17\x72\x45\x38\x50\x90")));
}

/* NULL, with `in` untouched, if it is not compressed. */
static struct stream *decompressor(struct input *in)
{
    const struct span head = input_peek(in, LONGEST_MAGIC);

    if (is_zstd(head))
        return stream_zstd(in);
    if (has_magic(head, 0, SPAN("\x1f\x8b")))
        return stream_gzip(in);
    if (has_magic(head, 0, SPAN("\xfd\x37zXZ\0")))
        return stream_xz(in);
    return is_bzip2(head) ? stream_bzip2(in) : NULL;
}

/* The wide encoding that a byte-order mark names, or NULL. */
static const char *wide_encoding(struct span head)
{
    if (has_magic(head, 0, SPAN("\xff\xfe\0\0")) || has_magic(head, 0, SPAN("\0\0\xfe\xff")))
        return "UTF-32";
    if (has_magic(head, 0, SPAN("\xff\xfe")) || has_magic(head, 0, SPAN("\xfe\xff")))
        return "UTF-16";
    return NULL;
}

struct span peek_first_line(struct input *in, size_t most)
{
    struct span head = input_peek(in, 1);

    while (head.size < most && !in->at_end && !span_find_byte(head, '\n'))
        head = input_peek(in, head.size + 1);
    head = span_take(head, most);
    return lex_until(&head, '\n');
}

static bool has_cr_line_ends(struct input *in)
{
    const struct span line = peek_first_line(in, LONGEST_FIRST_LINE);
    const bool lacks_lf = line.size == LONGEST_FIRST_LINE || span_end(line) == in->end;

    return lacks_lf && span_find_byte(span_trim_end(line), '\r') && !span_find_byte(line, '\0');
}

struct input *input_decode(struct input *in)
{
    int depth = 0;

    for (struct stream *stream; (stream = decompressor(in));) {
        if (++depth > LIMIT_CONTAINER_DEPTH)
            stream_fail(stream, BEYOND_CONTAINER_LIMIT);
        in = input_open_inside(in, stream_readahead(stream), in->name);
    }

    const struct span head = input_peek(in, LONGEST_MAGIC);
    const char *encoding = wide_encoding(head);

    if (encoding)
        return input_open(stream_to_utf8(in, encoding), in->name);
    if (span_starts(head, "\xef\xbb\xbf"))
        input_skip(in, strlen("\xef\xbb\xbf"));
    return has_cr_line_ends(in) ? input_open(stream_cr_to_lf(in), in->name) : in;
}

struct input *open_decoded(const char *path)
{
    const int descriptor = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0) {
        diag_error("%s: %s", path, strerror(errno));
        return NULL;
    }

    struct input *in = input_open(stream_from_descriptor(descriptor), path);

    in->is_plain_file = descriptor != STDIN_FILENO && !in->stream->may_block;
    return input_decode(in);
}
