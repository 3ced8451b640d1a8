#include "unpack/archive.h"

#include "unpack/unpacker.h"

enum { TAR_END_MARK = 512 };

/* The record that ends a zip archive, before a comment. */
#define ZIP_END_MAGIC "PK\5\6"
enum { ZIP_END_SIZE = 22, ZIP_END_COUNT_AT = 10, ZIP_LONGEST_COMMENT = UINT16_MAX };

struct bundle {
    struct unpacker unpacker;
    struct buffer member_name;
    uint64_t entry_count;
    bool is_tar, has_bad_header;
};

struct member_stream {
    struct stream stream;
    struct unpacker *unpacker;
};

struct bundle *bundle_open(struct input *source)
{
    const bool is_tar = !span_starts(input_peek(source, 4), "PK\3\4");
    struct bundle *bundle = unpacker_new(
        sizeof *bundle, source, is_tar ? TAR_END_MARK : ZIP_END_SIZE + ZIP_LONGEST_COMMENT);
    const struct libarchive *library = bundle->unpacker.library;
    struct archive *archive = bundle->unpacker.archive;

    bundle->is_tar = is_tar;
    if (!archive)
        return bundle;
    if (is_tar) {
        library->read_support_format_tar(archive);
        library->read_set_options(archive, "read_concatenated_archives");
    } else {
        library->read_support_format_zip_streamable(archive);
    }
    unpacker_start(&bundle->unpacker);
    return bundle;
}

/* NULL at the end, or on a failure that nothing can follow. */
static struct archive_entry *next_entry(struct bundle *bundle)
{
    for (struct archive_entry *entry;; bundle->has_bad_header = true) {
        const int result = unpacker_next(&bundle->unpacker, &entry);

        if (result == ARCHIVE_EOF || result == ARCHIVE_FATAL)
            return NULL;
        /* A warning here is about names and attributes, not data. */
        if (result == ARCHIVE_OK || result == ARCHIVE_WARN) {
            bundle->entry_count++;
            return entry;
        }
    }
}

/* libarchive passes over a damaged zip header without a word, but the end counts the entries. */
static bool check_zip_end(struct bundle *bundle)
{
    const struct span tail = buffer_span(&bundle->unpacker.tail);
    const char *record = span_find_last(tail, ZIP_END_MAGIC);

    if (!record || span_end(tail) - record < ZIP_END_SIZE)
        return false;

    const unsigned char *count = (const unsigned char *)record + ZIP_END_COUNT_AT;
    const unsigned listed = count[0] | (unsigned)count[1] << 8;

    /* The largest count says that the true one is elsewhere. */
    bundle->has_bad_header |= listed != UINT16_MAX && listed > bundle->entry_count;
    return true;
}

/* A compressor's checksum comes last, and libarchive takes an archive without its end for whole. */
static void check_end(struct bundle *bundle)
{
    struct decoder *decoder = &bundle->unpacker.decoder;
    const size_t zeros = unpacker_drain(&bundle->unpacker);

    if (bundle->is_tar)
        decoder_end(decoder, zeros < TAR_END_MARK ? "tar" : NULL);
    else
        decoder_end(decoder, check_zip_end(bundle) ? NULL : "zip");
    if (bundle->has_bad_header)
        stream_fail(&decoder->stream, "a member is lost, because its header is damaged");
}

static size_t read_member(struct stream *stream, char *to, size_t room)
{
    return unpacker_read(((struct member_stream *)stream)->unpacker, stream, to, room);
}

static void close_member(struct stream *stream)
{
    free(stream);
}

static struct input *open_member(struct unpacker *unpacker, const char *name)
{
    struct member_stream *member = emalloc(sizeof *member);

    *member = (struct member_stream){{.read = read_member, .close = close_member}, unpacker};
    member->stream.may_block = unpacker->decoder.stream.may_block;
    return input_open_inside(unpacker->decoder.source, &member->stream, name);
}

static bool next_file(struct bundle *bundle, struct bundle_member *member)
{
    const struct libarchive *library = bundle->unpacker.library;

    for (struct archive_entry *entry; (entry = next_entry(bundle));) {
        const char *name = library->entry_pathname(entry);

        bundle->member_name.size = 0;
        put_format(&bundle->member_name, "%s:%s", bundle->unpacker.decoder.source->name,
                   name ? name : "(unnamed)");
        *member = (struct bundle_member){buffer_string(&bundle->member_name), NULL};
        if (library->entry_hardlink(entry))
            return true;
        if (library->entry_filetype(entry) == AE_IFREG) {
            member->in = open_member(&bundle->unpacker, member->name);
            return true;
        }
    }
    if (!bundle_error(bundle))
        check_end(bundle);
    return false;
}

bool bundle_next(struct bundle *bundle, struct bundle_member *member)
{
    if (bundle_error(bundle))
        return false;

    const locale_t previous = uselocale(bundle->unpacker.library->utf8_locale);
    const bool found = next_file(bundle, member);

    uselocale(previous);
    return found;
}

const char *bundle_error(const struct bundle *bundle)
{
    const char *error = bundle->unpacker.decoder.stream.error;

    return error[0] ? error : NULL;
}

void bundle_close(struct bundle *bundle)
{
    buffer_free(&bundle->member_name);
    unpacker_free(&bundle->unpacker);
}
