/* Unlinked files in $TMPDIR. The caller closes them, and any failure is fatal. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include "io/input.h"

int temporary_file(void);

void temporary_write(int descriptor, struct span bytes);

/* A new file with all that is left of `in`, for what cannot read a pipe or unpack. */
int temporary_copy(struct input *in);

#endif
