#include "dmt-cat/programs.h"

#include "base/diag.h"
#include "io/process.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool run_program(const char *const *argv, int input, struct buffer *out)
{
    enum { FIRST_SIGNAL_STATUS = 128 };
    struct child child;

    if (!child_start(&child, argv, input, STDERR_FILENO)) {
        diag_error("cannot start %s: %s", argv[0], strerror(errno));
        return false;
    }
    for (struct span bytes; (bytes = input_peek(child.output, 1)).size;) {
        put_span(out, bytes);
        input_skip(child.output, bytes.size);
    }

    const int status = child_finish(&child);

    if (status >= FIRST_SIGNAL_STATUS)
        diag_error("%s was ended by signal %d", argv[0], status - FIRST_SIGNAL_STATUS);
    else if (status)
        diag_error("%s failed with status %d", argv[0], status);
    return status == 0;
}

bool run_sibling(const char **argv, int input, struct buffer *out)
{
    const char *tool = argv[0];
    char *path = sibling_path(tool);

    argv[0] = path;

    const bool has_succeeded = run_program(argv, input, out);

    argv[0] = tool;
    free(path);
    return has_succeeded;
}
