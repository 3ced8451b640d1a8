/* libarchive at work on one input: feeding it, and taking the data of its entries. Private to io/.
 */
#ifndef UNPACK_UNPACKER_H
#define UNPACK_UNPACKER_H

#include "unpack/decoder.h"
#include "unpack/libarchive.h"

/* How far the current entry has been read. A sparse one has holes between its blocks. */
struct entry_progress {
    struct span block; /* libarchive's, less what was taken */
    uint64_t block_offset, offset;
    bool is_last_block;
};

/* The first member of its user. Its stream is never read, and only records a failure. */
struct unpacker {
    struct decoder decoder;
    const struct libarchive *library;
    struct archive *archive; /* owned; NULL if the library is missing, which fails the stream */
    size_t lent;             /* bytes of the source that libarchive still looks at */
    struct buffer tail;      /* the last bytes that it was given */
    size_t tail_size;        /* how many of them to keep */
    struct entry_progress entry;
};

/* Allocates `size` zeroed bytes that start with an unpacker, which takes over `source`. */
void *unpacker_new(size_t size, struct input *source, size_t tail_size);

/* Call once the formats are chosen. */
void unpacker_start(struct unpacker *unpacker);

/* As archive_read_next_header. A fatal result fails the stream. */
int unpacker_next(struct unpacker *unpacker, struct archive_entry **entry);

/* Reads the current entry on behalf of `stream`, which takes the failure. */
size_t unpacker_read(struct unpacker *unpacker, struct stream *stream, char *to, size_t room);

/* Reads the source to its end. Returns how many zeros end the tail. */
size_t unpacker_drain(struct unpacker *unpacker);

void unpacker_free(struct unpacker *unpacker);

#endif
