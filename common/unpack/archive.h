/* The members of a tar or zip archive, read in one pass. */
#ifndef UNPACK_ARCHIVE_H
#define UNPACK_ARCHIVE_H

#include "io/input.h"

struct archive_reader;

struct archive_member {
    const char *name; /* ARCHIVE:MEMBER; valid until the next member */
    struct input *in; /* of that name; NULL for a hard link. The caller closes it. */
};

/* Takes over `source`, which lasts until archive_close. */
struct archive_reader *archive_open(struct input *source);

/* The next file; what is unread of the last is lost. False at the end, or on a failure. */
bool archive_next(struct archive_reader *reader, struct archive_member *member);

/* What is wrong with the archive, or NULL. A failure inside a member is that member's to report. */
const char *archive_failure(const struct archive_reader *reader);

void archive_close(struct archive_reader *reader);

#endif
