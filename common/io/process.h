/* Other programs, started without a shell, whose output we read. */
#ifndef IO_PROCESS_H
#define IO_PROCESS_H

#include "base/memory.h"
#include "io/input.h"

#include <sys/types.h>

/* A command line being built. Starts zeroed, owns its words, and has NULL after the last. */
struct words {
    const char **items;
    size_t count, capacity;
    struct arena arena;
};

void words_add(struct words *words, const char *format, ...) PRINTF_LIKE(2, 3);
void words_free(struct words *words);

enum process_kind {
    PROCESS_SIBLING, /* a tool beside this one, whose messages and failure become ours */
    PROCESS_FOREIGN, /* found on the PATH; if it fails, its first message is quoted */
};

struct process {
    enum process_kind kind;
    const char *subject;  /* what messages are about; borrowed */
    struct input *output; /* its standard output, until it is finished */

    const char *name;
    pid_t pid;
    int messages;
};

/*
 * `input` becomes its standard input (-1 for none), and stays the caller's; so does `argv`, which
 * must last as long as the process. False, after a message, if it cannot be started.
 */
bool process_start(struct process *process, enum process_kind kind, const char *subject,
                   const char *const *argv, int input);

/* Waits for it. False, after a message, if it failed. */
bool process_finish(struct process *process);

/* The same without a word, whatever became of it. */
void process_abandon(struct process *process);

/* All of that at once, with its output added to `out`. */
bool process_run(enum process_kind kind, const char *subject, const char *const *argv, int input,
                 struct buffer *out);

#endif
