/* What libarchive does not tell about a zip archive. Private to unpack/. */
#ifndef UNPACK_ZIP_H
#define UNPACK_ZIP_H

#include "io/input.h"

/* The record that ends it, with the longest comment. */
enum { ZIP_LONGEST_END = 22 + UINT16_MAX };
enum { ZIP_NO_END = -1, ZIP_MANY_MEMBERS = UINT16_MAX };

bool is_zip(struct span head);

/*
 * Only the directory at a zip's end says what its members are. This gives a descriptor to seek it
 * in, which the caller closes, and the file's last bytes; or -1 if the input is to be streamed.
 */
int zip_open_seekable(struct input *in, struct buffer *tail);

/* How many members the record in the last bytes counts, or one of the two constants. */
int zip_member_count(struct span tail);

#endif
