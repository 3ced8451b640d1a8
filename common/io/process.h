/* Other programs, started without a shell, whose output we read. */
#ifndef IO_PROCESS_H
#define IO_PROCESS_H

#include "io/input.h"

#include <sys/types.h>

struct child {
    pid_t pid;
    struct input *output; /* its standard output; closed by child_finish */
};

/*
 * Starts argv[0], which is searched on the PATH unless it holds a slash. `input` becomes its
 * standard input (-1 for none) and `errors` its standard error (-1 for none); both stay the
 * caller's. False, with errno set, if it cannot be started.
 */
bool child_start(struct child *child, const char *const *argv, int input, int errors);

/* Waits for the child. Returns its exit status, or 128 plus the signal that ended it. */
int child_finish(struct child *child);

/* The path of another profpipe tool, beside this program's executable. The caller frees it. */
char *sibling_path(const char *tool);

#endif
