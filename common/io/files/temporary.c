#include "io/files/temporary.h"

#include "base/diag.h"
#include "base/memory.h"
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

struct real_file real_file_from_path(struct span path)
{
    struct buffer safe = {0};

    put_string(&safe, span_starts(path, "/") ? "" : "./");
    put_span(&safe, path);
    buffer_string(&safe);
    return (struct real_file){span_duplicate(path), safe.data, -1};
}

struct real_file real_file_from_input(struct input *in)
{
    if (in->is_plain_file)
        return real_file_from_path(span_of(in->name));

    const int descriptor = temporary_file();

    for (struct span bytes; (bytes = input_peek(in, 1)).size; input_skip(in, bytes.size))
        temporary_write(descriptor, bytes);
    return (struct real_file){span_duplicate(span_of(in->name)), span_duplicate(SPAN("/dev/stdin")),
                              descriptor};
}

int real_file_rewind(const struct real_file *file)
{
    if (file->descriptor >= 0)
        lseek(file->descriptor, 0, SEEK_SET);
    return file->descriptor;
}

void real_file_close(struct real_file *file)
{
    if (file->name && file->descriptor >= 0)
        close(file->descriptor);
    free(file->name);
    free(file->path);
}
