/*
 * One file replaced whole or not at all. The new contents go to a temporary file beside it, which
 * is removed if a signal ends the program. A device or a pipe is simply written to.
 */
#ifndef IO_FILES_ATOMIC_FILE_H
#define IO_FILES_ATOMIC_FILE_H

#include <stdbool.h>

/* How the temporary file's name starts. */
#define ATOMIC_FILE_PREFIX ".profpipe-"

/* A descriptor that the caller writes to and closes; -1, with errno set, on failure. */
int atomic_file_open(const char *path);

/* Both do nothing when there is no temporary file. Committing sets errno if it fails. */
bool atomic_file_commit(void);
void atomic_file_discard(void);

#endif
