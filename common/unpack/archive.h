/* The members of a tar or zip archive, in the order in which they are stored. */
#ifndef UNPACK_ARCHIVE_H
#define UNPACK_ARCHIVE_H

#include "io/input.h"

struct archive_reader;

/* Both names are ARCHIVE:MEMBER, and valid until the next member. */
struct archive_member {
    const char *name;
    const char *target; /* the earlier member that holds a hard link's data; else NULL */
};

/* Whether a decoded input is one. */
bool is_archive(struct input *in);

/* Takes over `source`, which lasts until archive_close. */
struct archive_reader *archive_open(struct input *source);

/* The next file; what is unread of the last is lost. False at the end, or on a failure. */
bool archive_next(struct archive_reader *reader, struct archive_member *member);

/* The data of that file, under any name. The caller closes it. */
struct input *archive_data(struct archive_reader *reader, const char *name);

/* What is wrong with the archive, or NULL. A failure inside a member is that member's to report. */
const char *archive_failure(const struct archive_reader *reader);

void archive_close(struct archive_reader *reader);

#endif
