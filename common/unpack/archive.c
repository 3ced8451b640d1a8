#include "unpack/archive.h"

#include "unpack/unpacker.h"

enum { TAR_END_MARK = 512 };

/* The record that ends a zip archive, before a comment. */
#define ZIP_END_MAGIC "PK\5\6"
enum { ZIP_END_SIZE = 22, ZIP_END_COUNT_AT = 10, ZIP_LONGEST_COMMENT = UINT16_MAX };

struct archive_reader {
    struct unpacker unpacker;
    struct buffer member_name;
    uint64_t entry_count;
    bool is_tar, has_bad_header;
};

struct member_stream {
    struct stream stream;
    struct unpacker *unpacker;
};

struct archive_reader *archive_open(struct input *source)
{
    const bool is_tar = !span_starts(input_peek(source, 4), "PK\3\4");
    struct archive_reader *reader = unpacker_new(
        sizeof *reader, source, is_tar ? TAR_END_MARK : ZIP_END_SIZE + ZIP_LONGEST_COMMENT);
    const struct libarchive *library = reader->unpacker.library;
    struct archive *archive = reader->unpacker.archive;

    reader->is_tar = is_tar;
    if (!archive)
        return reader;
    if (is_tar) {
        library->read_support_format_tar(archive);
        library->read_set_options(archive, "read_concatenated_archives");
    } else {
        library->read_support_format_zip_streamable(archive);
    }
    unpacker_start(&reader->unpacker);
    return reader;
}

/* NULL at the end, or on a failure that nothing can follow. */
static struct archive_entry *next_entry(struct archive_reader *reader)
{
    for (struct archive_entry *entry;; reader->has_bad_header = true) {
        const int result = unpacker_next(&reader->unpacker, &entry);

        if (result == ARCHIVE_EOF || result == ARCHIVE_FATAL)
            return NULL;
        /* A warning here is about names and attributes, not data. */
        if (result == ARCHIVE_OK || result == ARCHIVE_WARN) {
            reader->entry_count++;
            return entry;
        }
    }
}

/* libarchive passes over a damaged zip header without a word, but the end counts the entries. */
static bool check_zip_end(struct archive_reader *reader)
{
    const struct span tail = buffer_span(&reader->unpacker.tail);
    const char *record = span_find_last(tail, ZIP_END_MAGIC);

    if (!record || span_end(tail) - record < ZIP_END_SIZE)
        return false;

    const unsigned char *count = (const unsigned char *)record + ZIP_END_COUNT_AT;
    const unsigned listed = count[0] | (unsigned)count[1] << 8;

    /* The largest count says that the true one is elsewhere. */
    reader->has_bad_header |= listed != UINT16_MAX && listed > reader->entry_count;
    return true;
}

/* A compressor's checksum comes last, and libarchive takes an archive without its end for whole. */
static void check_end(struct archive_reader *reader)
{
    struct decoder *decoder = &reader->unpacker.decoder;
    const size_t zeros = unpacker_drain(&reader->unpacker);

    if (reader->is_tar)
        decoder_end(decoder, zeros < TAR_END_MARK ? "tar" : NULL);
    else
        decoder_end(decoder, check_zip_end(reader) ? NULL : "zip");
    if (reader->has_bad_header)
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

static bool next_file(struct archive_reader *reader, struct archive_member *member)
{
    const struct libarchive *library = reader->unpacker.library;

    for (struct archive_entry *entry; (entry = next_entry(reader));) {
        const char *name = library->entry_pathname(entry);

        reader->member_name.size = 0;
        put_format(&reader->member_name, "%s:%s", reader->unpacker.decoder.source->name,
                   name ? name : "(unnamed)");
        *member = (struct archive_member){buffer_string(&reader->member_name), NULL};
        if (library->entry_hardlink(entry))
            return true;
        if (library->entry_filetype(entry) == AE_IFREG) {
            member->in = open_member(&reader->unpacker, member->name);
            return true;
        }
    }
    if (!archive_failure(reader))
        check_end(reader);
    return false;
}

bool archive_next(struct archive_reader *reader, struct archive_member *member)
{
    if (archive_failure(reader))
        return false;

    const locale_t previous = uselocale(reader->unpacker.library->utf8_locale);
    const bool found = next_file(reader, member);

    uselocale(previous);
    return found;
}

const char *archive_failure(const struct archive_reader *reader)
{
    const char *error = reader->unpacker.decoder.stream.error;

    return error[0] ? error : NULL;
}

void archive_close(struct archive_reader *reader)
{
    buffer_free(&reader->member_name);
    unpacker_free(&reader->unpacker);
}
