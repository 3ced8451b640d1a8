#include "unpack/unpacker.h"

static void extend_tail(struct unpacker *unpacker, struct span bytes)
{
    struct buffer *tail = &unpacker->tail;
    const size_t added = bytes.size < unpacker->tail_size ? bytes.size : unpacker->tail_size;

    if (tail->size + added > unpacker->tail_size) {
        const size_t kept = unpacker->tail_size - added;

        memmove(tail->data, tail->data + tail->size - kept, kept);
        tail->size = kept;
    }
    put_span(tail, span_drop(bytes, bytes.size - added));
}

static la_ssize_t feed(struct archive *archive, void *context, const void **block)
{
    struct unpacker *unpacker = context;

    (void)archive;
    input_skip(unpacker->decoder.source, unpacker->lent);

    const struct span bytes = input_peek(unpacker->decoder.source, 1);

    extend_tail(unpacker, bytes);
    unpacker->lent = bytes.size;
    *block = bytes.data;
    return (la_ssize_t)bytes.size;
}

static size_t fail(struct unpacker *unpacker, struct stream *stream)
{
    const char *cause = unpacker->decoder.source->stream->error;
    const char *reason = unpacker->library->error_string(unpacker->archive);

    if (cause[0] && unpacker->lent == 0)
        return stream_fail(stream, "%s", cause);
    return stream_fail(stream, "cannot unpack: %s",
                       reason && reason[0] ? reason : "the data is damaged or cut off");
}

void *unpacker_new(size_t size, struct input *source, size_t tail_size)
{
    struct unpacker *unpacker = decoder_new(size, source, NULL, NULL);

    unpacker->tail_size = tail_size;
    unpacker->library = libarchive_load();
    if (unpacker->library)
        unpacker->archive = memory_checked(unpacker->library->read_new());
    else
        stream_fail(&unpacker->decoder.stream,
                    "tar and zip need libarchive.so.13, which cannot be loaded");
    return unpacker;
}

void unpacker_start(struct unpacker *unpacker)
{
    if (unpacker->library->read_open(unpacker->archive, unpacker, NULL, feed, NULL) != ARCHIVE_OK)
        fail(unpacker, &unpacker->decoder.stream);
}

int unpacker_next(struct unpacker *unpacker, struct archive_entry **entry)
{
    if (unpacker->decoder.stream.error[0])
        return ARCHIVE_FATAL;

    const int result = unpacker->library->read_next_header(unpacker->archive, entry);

    unpacker->entry = (struct entry_progress){.is_last_block = result == ARCHIVE_EOF};
    if (result == ARCHIVE_FATAL)
        fail(unpacker, &unpacker->decoder.stream);
    return result;
}

static bool next_block(struct unpacker *unpacker)
{
    struct entry_progress *entry = &unpacker->entry;
    la_int64_t offset = 0;
    const void *data = NULL;
    size_t size = 0;
    const int result = unpacker->library->read_data_block(unpacker->archive, &data, &size, &offset);

    entry->block = (struct span){data, result == ARCHIVE_OK ? size : 0};
    entry->block_offset = offset > 0 ? (uint64_t)offset : 0;
    entry->is_last_block = result != ARCHIVE_OK;
    /* Even a mere warning, such as a wrong checksum, means that the data cannot be trusted. */
    return result == ARCHIVE_OK || result == ARCHIVE_EOF;
}

/* Not archive_read_data, which on a failure drops the blocks that it has already copied. */
size_t unpacker_read(struct unpacker *unpacker, struct stream *stream, char *to, size_t room)
{
    struct entry_progress *entry = &unpacker->entry;
    size_t size;

    while (entry->offset >= entry->block_offset && entry->block.size == 0) {
        if (entry->is_last_block)
            return 0;
        if (!next_block(unpacker))
            return fail(unpacker, stream);
    }
    if (entry->offset < entry->block_offset) {
        const uint64_t hole = entry->block_offset - entry->offset;

        size = hole < room ? (size_t)hole : room;
        memset(to, 0, size);
    } else {
        size = span_take(entry->block, room).size;
        memcpy(to, entry->block.data, size);
        entry->block = span_drop(entry->block, size);
    }
    entry->offset += size;
    return size;
}

size_t unpacker_drain(struct unpacker *unpacker)
{
    const struct buffer *tail = &unpacker->tail;
    size_t zeros = 0;

    for (const void *block; feed(NULL, unpacker, &block) > 0;)
        continue;
    while (zeros < tail->size && tail->data[tail->size - 1 - zeros] == '\0')
        zeros++;
    return zeros;
}

void unpacker_free(struct unpacker *unpacker)
{
    if (unpacker->archive)
        unpacker->library->read_free(unpacker->archive);
    buffer_free(&unpacker->tail);
    decoder_free(&unpacker->decoder);
}
