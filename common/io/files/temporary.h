/* Unlinked files in $TMPDIR. The caller closes them, and any failure is fatal. */
#ifndef IO_FILES_TEMPORARY_H
#define IO_FILES_TEMPORARY_H

#include "io/input.h"

int temporary_file(void);
void temporary_write(int descriptor, struct span bytes);

/* An input for a library or a program that needs a real file. It owns all three. */
struct real_file {
    char *name;     /* for messages */
    char *path;     /* for a command line; never looks like an option */
    int descriptor; /* of the copy, which `path` finds as standard input; else -1 */
};

/* A pipe, an archive's member or a compressed file is copied, and so read to its end. */
struct real_file real_file_from_input(struct input *in);
struct real_file real_file_from_path(struct span path);

/* What to give a program as its standard input. */
int real_file_rewind(const struct real_file *file);
void real_file_close(struct real_file *file);

#endif
