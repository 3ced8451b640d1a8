/* Bytes that must wait: in memory while they are few, then in an unlinked temporary file. */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include "io/input.h"

struct spool {
    struct buffer buffer; /* write here */
    int descriptor;       /* -1 while all is in memory */
};

void spool_open(struct spool *spool);

/* Each of these ends the spool and frees what it holds. */
void spool_copy(struct spool *spool, struct buffer *out);
struct input *spool_read(struct spool *spool); /* the caller closes the input */
void spool_discard(struct spool *spool);

#endif
