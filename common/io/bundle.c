/* All that libarchive reads for us: tar and zip, and xz and bzip2 as archives of one member. */
#include "io/bundle.h"

#include "io/decoder.h"
#include "io/libarchive.h"

#include <locale.h>

enum { TAR_END_MARK = 512 };

/* As a stream, a bundle reads its current member. */
struct bundle {
    struct decoder decoder;
    const struct libarchive *library;
    struct archive *archive;
    locale_t utf8_locale;
    size_t lent;           /* bytes of the source that libarchive still looks at */
    size_t trailing_zeros; /* of all that it was given */
    struct buffer member_name;
    bool is_tar;
};

struct member_stream {
    struct stream stream;
    struct bundle *bundle;
};

static la_ssize_t feed(struct archive *archive, void *context, const void **block)
{
    struct bundle *bundle = context;

    (void)archive;
    input_skip(bundle->decoder.source, bundle->lent);

    const struct span bytes = input_peek(bundle->decoder.source, 1);
    size_t zeros = 0;

    while (zeros < bytes.size && zeros < TAR_END_MARK && bytes.data[bytes.size - 1 - zeros] == '\0')
        zeros++;
    bundle->trailing_zeros = zeros + (zeros == bytes.size ? bundle->trailing_zeros : 0);
    bundle->lent = bytes.size;
    *block = bytes.data;
    return (la_ssize_t)bytes.size;
}

static size_t fail(struct bundle *bundle, struct stream *stream)
{
    const char *cause = bundle->decoder.source->stream->error;
    const char *reason = bundle->library->error_string(bundle->archive);

    if (cause[0] && bundle->lent == 0)
        return stream_fail(stream, "%s", cause);
    return stream_fail(stream, "cannot unpack: %s",
                       reason && reason[0] ? reason : "the data is damaged or cut off");
}

static size_t read_data(struct bundle *bundle, struct stream *stream, char *to, size_t room)
{
    const la_ssize_t size = bundle->library->read_data(bundle->archive, to, room);

    /* Even a mere warning, such as a wrong checksum, means that the data cannot be trusted. */
    return size >= 0 ? (size_t)size : fail(bundle, stream);
}

static size_t read_only_member(struct stream *stream, char *to, size_t room)
{
    struct bundle *bundle = (struct bundle *)stream;
    const size_t size = bundle->archive ? read_data(bundle, stream, to, room) : 0;

    return size ? size : decoder_end(&bundle->decoder, NULL);
}

static void close_only_member(struct stream *stream)
{
    bundle_close((struct bundle *)stream);
}

static struct bundle *bundle_new(struct input *source)
{
    struct bundle *bundle =
        decoder_new(sizeof *bundle, source, read_only_member, close_only_member);

    bundle->library = libarchive_load();
    if (bundle->library)
        bundle->archive = memory_checked(bundle->library->read_new());
    else
        stream_fail(&bundle->decoder.stream,
                    "tar, zip, xz and bzip2 need libarchive.so.13, which cannot be loaded");
    return bundle;
}

static void start_reading(struct bundle *bundle)
{
    if (bundle->library->read_open(bundle->archive, bundle, NULL, feed, NULL) != ARCHIVE_OK)
        fail(bundle, &bundle->decoder.stream);
}

/* NULL at the end or on a failure. */
static struct archive_entry *next_entry(struct bundle *bundle)
{
    struct archive_entry *entry;

    if (bundle_error(bundle))
        return NULL;

    const int result = bundle->library->read_next_header(bundle->archive, &entry);

    /* A warning here is about names and attributes, not data. */
    if (result == ARCHIVE_OK || result == ARCHIVE_WARN)
        return entry;
    if (result != ARCHIVE_EOF)
        fail(bundle, &bundle->decoder.stream);
    return NULL;
}

struct stream *stream_xz_or_bzip2(struct input *source)
{
    struct bundle *bundle = bundle_new(source);

    if (bundle->archive) {
        bundle->library->read_support_filter_xz(bundle->archive);
        bundle->library->read_support_filter_bzip2(bundle->archive);
        bundle->library->read_support_format_raw(bundle->archive);
        bundle->library->read_support_format_empty(bundle->archive);
        start_reading(bundle);
        if (!next_entry(bundle)) {
            bundle->library->read_free(bundle->archive);
            bundle->archive = NULL;
        }
    }
    return &bundle->decoder.stream;
}

struct bundle *bundle_open(struct input *source)
{
    struct bundle *bundle = bundle_new(source);

    if (bundle->archive) {
        bundle->is_tar = !span_starts(input_peek(source, 4), "PK\3\4");
        bundle->utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
        if (bundle->is_tar) {
            bundle->library->read_support_format_tar(bundle->archive);
            bundle->library->read_set_options(bundle->archive, "read_concatenated_archives");
        } else {
            bundle->library->read_support_format_zip_streamable(bundle->archive);
        }
        start_reading(bundle);
    }
    return bundle;
}

static size_t read_member(struct stream *stream, char *to, size_t room)
{
    return read_data(((struct member_stream *)stream)->bundle, stream, to, room);
}

static void close_member(struct stream *stream)
{
    free(stream);
}

/* A compressor's checksum comes last, and libarchive takes a tar cut between members for whole. */
static void check_end(struct bundle *bundle)
{
    for (const void *block; !bundle_error(bundle) && feed(NULL, bundle, &block) > 0;)
        continue;
    decoder_end(&bundle->decoder,
                bundle->is_tar && bundle->trailing_zeros < TAR_END_MARK ? "tar" : NULL);
}

static bool next_file(struct bundle *bundle, struct bundle_member *member)
{
    for (struct archive_entry *entry; (entry = next_entry(bundle));) {
        const char *name = bundle->library->entry_pathname(entry);

        bundle->member_name.size = 0;
        put_format(&bundle->member_name, "%s:%s", bundle->decoder.source->name,
                   name ? name : "(unnamed)");
        *member = (struct bundle_member){buffer_string(&bundle->member_name), NULL};
        if (bundle->library->entry_hardlink(entry))
            return true;
        if (bundle->library->entry_filetype(entry) == AE_IFREG) {
            struct member_stream *stream = emalloc(sizeof *stream);

            *stream = (struct member_stream){{.read = read_member, .close = close_member}, bundle};
            stream->stream.may_block = bundle->decoder.stream.may_block;
            member->in = input_open(&stream->stream, member->name);
            return true;
        }
    }
    check_end(bundle);
    return false;
}

bool bundle_next(struct bundle *bundle, struct bundle_member *member)
{
    /* libarchive converts names to the locale's encoding, and drops those that it cannot. */
    const locale_t previous = uselocale(bundle->utf8_locale);
    const bool found = next_file(bundle, member);

    uselocale(previous);
    return found;
}

const char *bundle_error(const struct bundle *bundle)
{
    return bundle->decoder.stream.error[0] ? bundle->decoder.stream.error : NULL;
}

void bundle_close(struct bundle *bundle)
{
    if (bundle->archive)
        bundle->library->read_free(bundle->archive);
    if (bundle->utf8_locale)
        freelocale(bundle->utf8_locale);
    buffer_free(&bundle->member_name);
    decoder_free(&bundle->decoder);
}
