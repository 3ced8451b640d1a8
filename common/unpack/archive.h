/* The members of a tar or zip archive, read in one pass. */
#ifndef UNPACK_ARCHIVE_H
#define UNPACK_ARCHIVE_H

#include "io/input.h"

struct bundle;

struct bundle_member {
    const char *name; /* ARCHIVE:MEMBER; valid until the next member */
    struct input *in; /* of that name; NULL for a hard link. The caller closes it. */
};

/* Takes over `source`, which lasts until bundle_close. */
struct bundle *bundle_open(struct input *source);

/* The next file; what is unread of the last is lost. False at the end, or on a failure. */
bool bundle_next(struct bundle *bundle, struct bundle_member *member);

/* What is wrong with the archive, or NULL. A failure inside a member is that member's to report. */
const char *bundle_error(const struct bundle *bundle);

void bundle_close(struct bundle *bundle);

#endif
