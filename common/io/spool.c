#include "io/spool.h"

#include "base/diag.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_IN_MEMORY = 256 * 1024 };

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

static void write_to_file(struct spool *spool)
{
    if (spool->descriptor < 0)
        spool->descriptor = temporary_file();
    if (!write_all(spool->descriptor, buffer_span(&spool->buffer)))
        fatal("cannot write a temporary file: %s", strerror(errno));
    spool->buffer.size = 0;
}

static void drain(struct buffer *buffer)
{
    if (buffer->size >= MOST_IN_MEMORY)
        write_to_file((struct spool *)buffer);
}

void spool_open(struct spool *spool)
{
    *spool = (struct spool){{.drain = drain}, -1};
}

bool spool_is_empty(const struct spool *spool)
{
    return spool->descriptor < 0 && spool->buffer.size == 0;
}

struct input *spool_read(struct spool *spool)
{
    struct stream *stream;

    if (spool->descriptor < 0) {
        stream = stream_from_buffer(&spool->buffer);
    } else {
        write_to_file(spool);
        lseek(spool->descriptor, 0, SEEK_SET);
        stream = stream_from_descriptor(spool->descriptor);
        spool->descriptor = -1;
    }
    spool_discard(spool);

    struct input *in = input_open(stream, "temporary file");

    in->is_derived = true;
    return in;
}

void spool_copy(struct spool *spool, struct buffer *out)
{
    struct input *in = spool_read(spool);

    for (struct span block; (block = input_peek(in, 1)).size; input_skip(in, block.size))
        put_span(out, block);
    input_close(in);
}

void spool_discard(struct spool *spool)
{
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    buffer_free(&spool->buffer);
    spool->descriptor = -1;
}
