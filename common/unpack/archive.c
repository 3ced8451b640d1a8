#include "unpack/archive.h"

#include "unpack/decode.h"
#include "unpack/decoder.h"
#include "unpack/libarchive.h"
#include "unpack/zip.h"

#include <unistd.h>

enum { TAR_BLOCK = 512, TAR_CHECKSUM_AT = 148, TAR_CHECKSUM_SIZE = 8, TAR_MAGIC_AT = 257 };
enum { FILE_BLOCK = 128 << 10 };

/* How far the current member has been read. A sparse one has holes between its blocks. */
struct member_progress {
    struct span block; /* libarchive's, less what was taken */
    uint64_t block_offset, offset;
    bool is_last_block;
};

struct archive_reader {
    struct decoder decoder; /* its stream is never read, and only records a failure */
    const struct libarchive *library;
    struct archive *archive;
    bool is_zip;
    int descriptor;     /* of a zip that can be sought in; else -1, and the source is streamed */
    size_t lent;        /* bytes of the source that libarchive still looks at */
    struct buffer tail; /* the last bytes, where the archive marks its end */
    uint64_t entry_count;
    bool has_bad_header, has_left_directory;
    struct buffer name, target;
    struct member_progress member;
};

struct member_stream {
    struct stream stream;
    struct archive_reader *reader;
};

/* Old archives and labels have no magic, but every header has a checksum. Some count signed. */
static bool is_tar(struct span header)
{
    char digits[TAR_CHECKSUM_SIZE + 1] = "", *end;
    long sum = 0, signed_sum = 0;

    if (header.size > TAR_MAGIC_AT && span_starts(span_drop(header, TAR_MAGIC_AT), "ustar"))
        return true;
    if (header.size < TAR_BLOCK)
        return false;
    for (size_t i = 0; i < TAR_BLOCK; i++) {
        const bool is_checksum = i - TAR_CHECKSUM_AT < TAR_CHECKSUM_SIZE;

        sum += is_checksum ? ' ' : (unsigned char)header.data[i];
        signed_sum += is_checksum ? ' ' : (signed char)header.data[i];
    }
    memcpy(digits, header.data + TAR_CHECKSUM_AT, TAR_CHECKSUM_SIZE);

    const long stated = strtol(digits, &end, 8);

    return end != digits && (stated == sum || stated == signed_sum);
}

bool is_archive(struct input *in)
{
    /* A tar header starts with a name and its padding, not with a line. */
    return is_zip(input_peek(in, LONGEST_MAGIC)) ||
           (span_find_byte(peek_first_line(in, TAR_BLOCK), '\0') &&
            is_tar(input_peek(in, TAR_BLOCK)));
}

static void extend_tail(struct buffer *tail, struct span bytes, size_t most)
{
    const size_t added = bytes.size < most ? bytes.size : most;

    if (tail->size + added > most) {
        memmove(tail->data, tail->data + tail->size - (most - added), most - added);
        tail->size = most - added;
    }
    put_span(tail, span_drop(bytes, bytes.size - added));
}

static la_ssize_t feed(struct archive *archive, void *context, const void **block)
{
    struct archive_reader *reader = context;

    (void)archive;
    input_skip(reader->decoder.source, reader->lent);

    const struct span bytes = input_peek(reader->decoder.source, 1);

    extend_tail(&reader->tail, bytes, reader->is_zip ? ZIP_LONGEST_END : TAR_BLOCK);
    reader->lent = bytes.size;
    *block = bytes.data;
    return (la_ssize_t)bytes.size;
}

static size_t fail(const struct archive_reader *reader, struct stream *stream)
{
    const char *cause = reader->decoder.source->stream->error;
    const char *reason = reader->library->error_string(reader->archive);

    if (cause[0] && reader->lent == 0)
        return stream_fail(stream, "%s", cause);
    return stream_fail(stream, "cannot unpack: %s",
                       reason && reason[0] ? reason : "the data is damaged or cut off");
}

static void start(struct archive_reader *reader)
{
    const struct libarchive *library = reader->library;
    struct archive *archive = reader->archive = memory_checked(library->read_new());

    if (reader->is_zip) {
        library->read_support_format_zip_streamable(archive);
    } else {
        library->read_support_format_tar(archive);
        library->read_set_options(archive, "read_concatenated_archives");
    }
    if (reader->descriptor >= 0) {
        if (!reader->has_left_directory)
            library->read_support_format_zip_seekable(archive);
        lseek(reader->descriptor, 0, SEEK_SET);
    }
    if ((reader->descriptor >= 0
             ? library->read_open_fd(archive, reader->descriptor, FILE_BLOCK)
             : library->read_open(archive, reader, NULL, feed, NULL)) != ARCHIVE_OK)
        fail(reader, &reader->decoder.stream);
}

struct archive_reader *archive_open(struct input *source)
{
    struct archive_reader *reader = decoder_new(sizeof *reader, source, NULL, NULL);

    reader->is_zip = is_zip(input_peek(source, LONGEST_MAGIC));
    reader->descriptor = reader->is_zip ? zip_open_seekable(source, &reader->tail) : -1;
    reader->library = libarchive_load();
    if (reader->library)
        start(reader);
    else
        stream_fail(&reader->decoder.stream,
                    "tar and zip need libarchive.so.13, which cannot be loaded");
    return reader;
}

/* By the directory, libarchive gives up at a damaged header; from the front, it finds the next. */
static void leave_directory(struct archive_reader *reader)
{
    struct archive_entry *entry;

    reader->has_left_directory = true;
    reader->library->read_free(reader->archive);
    start(reader);
    for (uint64_t i = 0; i < reader->entry_count; i++)
        reader->library->read_next_header(reader->archive, &entry);
}

/* NULL at the end, or on a failure that nothing can follow. */
static struct archive_entry *next_entry(struct archive_reader *reader)
{
    for (struct archive_entry *entry; !archive_failure(reader);) {
        const int result = reader->library->read_next_header(reader->archive, &entry);

        reader->member = (struct member_progress){0};
        /* A warning here is about names and attributes, not data. */
        if (result == ARCHIVE_OK || result == ARCHIVE_WARN) {
            reader->entry_count++;
            return entry;
        }
        if (result == ARCHIVE_EOF)
            break;
        if (result != ARCHIVE_FATAL)
            reader->has_bad_header = true;
        else if (reader->descriptor >= 0 && !reader->has_left_directory)
            leave_directory(reader);
        else
            fail(reader, &reader->decoder.stream);
    }
    return NULL;
}

/* From the front, libarchive silently skips a damaged header, and reads deleted members. */
static void check_zip_end(struct archive_reader *reader)
{
    const int listed = zip_member_count(buffer_span(&reader->tail));

    decoder_end(&reader->decoder, listed == ZIP_NO_END ? "zip" : NULL);
    if (listed == ZIP_NO_END || listed == ZIP_MANY_MEMBERS || reader->entry_count > UINT16_MAX)
        return;
    reader->has_bad_header |= (uint64_t)listed > reader->entry_count;
    if ((uint64_t)listed < reader->entry_count)
        stream_fail(&reader->decoder.stream,
                    "members that are deleted from its directory were read too; give the zip "
                    "as a file of its own");
}

/* A compressor's checksum comes last, and libarchive takes an archive without its end for whole. */
static void check_end(struct archive_reader *reader)
{
    static const char end_mark[TAR_BLOCK];

    for (const void *block; reader->descriptor < 0 && feed(NULL, reader, &block) > 0;)
        continue;
    if (reader->is_zip)
        check_zip_end(reader);
    else
        decoder_end(&reader->decoder,
                    span_equal(buffer_span(&reader->tail), (struct span){end_mark, TAR_BLOCK})
                        ? NULL
                        : "tar");
    if (reader->has_bad_header)
        stream_fail(&reader->decoder.stream, "a member is lost, because its header is damaged");
}

static const char *full_name(const struct archive_reader *reader, struct buffer *text,
                             const char *name)
{
    text->size = 0;
    put_format(text, "%s:%s", reader->decoder.source->name, name ? name : "(unnamed)");
    return buffer_string(text);
}

static bool next_file(struct archive_reader *reader, struct archive_member *member)
{
    const struct libarchive *library = reader->library;

    for (struct archive_entry *entry; (entry = next_entry(reader));) {
        const char *target = library->entry_hardlink(entry);

        if (target || library->entry_filetype(entry) == AE_IFREG) {
            member->name = full_name(reader, &reader->name, library->entry_pathname(entry));
            member->target = target ? full_name(reader, &reader->target, target) : NULL;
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

    const locale_t previous = uselocale(reader->library->utf8_locale);
    const bool found = next_file(reader, member);

    uselocale(previous);
    return found;
}

static bool next_block(struct archive_reader *reader)
{
    struct member_progress *member = &reader->member;
    la_int64_t offset = 0;
    const void *data = NULL;
    size_t size = 0;
    const int result = reader->library->read_data_block(reader->archive, &data, &size, &offset);

    member->block = (struct span){data, result == ARCHIVE_OK ? size : 0};
    member->block_offset = offset > 0 ? (uint64_t)offset : 0;
    member->is_last_block = result != ARCHIVE_OK;
    /* Even a mere warning, such as a wrong checksum, means that the data cannot be trusted. */
    return result == ARCHIVE_OK || result == ARCHIVE_EOF;
}

/* Not archive_read_data, which on a failure drops the blocks that it has already copied. */
static size_t read_member(struct stream *stream, char *to, size_t room)
{
    struct archive_reader *reader = ((struct member_stream *)stream)->reader;
    struct member_progress *member = &reader->member;
    size_t size;

    while (member->offset >= member->block_offset && member->block.size == 0) {
        if (member->is_last_block)
            return 0;
        if (!next_block(reader))
            return fail(reader, stream);
    }
    if (member->offset < member->block_offset) {
        const uint64_t hole = member->block_offset - member->offset;

        size = hole < room ? (size_t)hole : room;
        memset(to, 0, size);
    } else {
        size = span_take(member->block, room).size;
        memcpy(to, member->block.data, size);
        member->block = span_drop(member->block, size);
    }
    member->offset += size;
    return size;
}

static void close_member(struct stream *stream)
{
    free(stream);
}

struct input *archive_data(struct archive_reader *reader, const char *name)
{
    struct member_stream *member = emalloc(sizeof *member);

    *member = (struct member_stream){{.read = read_member, .close = close_member}, reader};
    member->stream.may_block = reader->decoder.stream.may_block;
    return input_open_inside(reader->decoder.source, &member->stream, name);
}

const char *archive_failure(const struct archive_reader *reader)
{
    const char *error = reader->decoder.stream.error;

    return error[0] ? error : NULL;
}

void archive_close(struct archive_reader *reader)
{
    if (reader->archive)
        reader->library->read_free(reader->archive);
    if (reader->descriptor >= 0)
        close(reader->descriptor);
    buffer_free(&reader->tail);
    buffer_free(&reader->name);
    buffer_free(&reader->target);
    decoder_free(&reader->decoder);
}
