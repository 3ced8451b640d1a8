#include "io/temporary.h"

#include "base/diag.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int temporary_file(void)
{
    const char *folder = getenv("TMPDIR");
    struct buffer path = {0};

    if (!folder || !folder[0])
        folder = "/tmp";
    put_format(&path, "%s/profpipe-XXXXXX", folder);

    const int descriptor = mkostemp(path.data, O_CLOEXEC);

    if (descriptor < 0)
        fatal("cannot create a temporary file in %s: %s", folder, strerror(errno));
    unlink(path.data);
    buffer_free(&path);
    return descriptor;
}

void temporary_write(int descriptor, struct span bytes)
{
    if (!write_all(descriptor, bytes))
        fatal("cannot write a temporary file: %s", strerror(errno));
}

int temporary_copy(struct input *in)
{
    const int descriptor = temporary_file();

    for (struct span bytes; (bytes = input_peek(in, 1)).size; input_skip(in, bytes.size))
        temporary_write(descriptor, bytes);
    return descriptor;
}
