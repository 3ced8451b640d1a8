/* Compression and text encodings, known by their first bytes and taken off. */
#ifndef UNPACK_DECODE_H
#define UNPACK_DECODE_H

#include "io/input.h"

/* Takes over `in`; returns it, or another input of the same name that decodes it. */
struct input *input_decode(struct input *in);

/* Takes over `in`. What it returns fails once all such inputs together have given a few MiB. */
struct input *input_head(struct input *in);
bool head_is_spent(void);

/*
 * For a file that an option names: opens it ("-" is standard input) and decodes it. Reports a
 * failure and returns NULL; else the caller closes the input.
 */
struct input *open_decoded(const char *path);

#endif
