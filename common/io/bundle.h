/* The members of a tar or zip archive, read in one pass. */
#ifndef IO_BUNDLE_H
#define IO_BUNDLE_H

#include "io/input.h"

struct bundle;

struct bundle_member {
    const char *name;      /* valid until the next member */
    struct stream *stream; /* the caller closes it before the next; NULL for a hard link */
};

/* Takes over `source`. */
struct bundle *bundle_open(struct input *source);

/* The next file. False at the end, or on a failure. */
bool bundle_next(struct bundle *bundle, struct bundle_member *member);

/* Why the archive ended early, or NULL. A failure inside a member is that member's to report. */
const char *bundle_error(const struct bundle *bundle);

void bundle_close(struct bundle *bundle);

#endif
