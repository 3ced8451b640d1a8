/*
 * What gzip, xz and bzip2 share: any number of members, each complete in itself, and the zeros that
 * padding leaves after them. Private to unpack/.
 */
#ifndef UNPACK_MULTISTREAM_H
#define UNPACK_MULTISTREAM_H

#include "unpack/decoder.h"

/* One call of a library. It counts the sizes down by what it takes and writes. */
struct decode_step {
    char *in, *out;
    unsigned in_size, out_size;
    bool starts_member;
};

/* The first member of each such decoder. */
struct multistream {
    struct decoder decoder;
    const char *format;
    /* Returns whether the member has ended. Bad data fails the stream. */
    bool (*decode)(struct multistream *members, struct decode_step *step);
    bool inside_member;
    bool may_hold_output;
};

/* The stream's `read`. */
size_t multistream_read(struct stream *stream, char *to, size_t room);

#endif
