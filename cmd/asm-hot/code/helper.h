/* Running perf and objdump on one of our inputs. */
#ifndef ASM_HOT_CODE_HELPER_H
#define ASM_HOT_CODE_HELPER_H

#include "io/process.h"

/* A file that another program can open. */
struct handed_file {
    char *name;     /* for messages */
    char *path;     /* for the command line; never looks like an option */
    int descriptor; /* its standard input, or -1 */
};

/* A pipe, an archive's member or a compressed file is first copied to a temporary file. */
struct handed_file handed_file_from_input(struct input *in);
struct handed_file handed_file_from_path(struct span path);
void handed_file_close(struct handed_file *file);

struct helper {
    struct child child;
    const char *program;
    const struct handed_file *file;
    int errors;
};

/* False, after a message that names the program, if it cannot be started. */
bool helper_start(struct helper *helper, const char *const *argv, const struct handed_file *file);

/* Waits for it. If it failed, returns false, and when `complains` says so in its own words. */
bool helper_finish(struct helper *helper, bool complains);

#endif
