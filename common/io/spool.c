#include "io/spool.h"

#include "io/files/temporary.h"

#include <unistd.h>

enum { MOST_IN_MEMORY = 256 * 1024 };

static void write_to_file(struct spool *spool)
{
    if (spool->descriptor < 0)
        spool->descriptor = temporary_file();
    temporary_write(spool->descriptor, buffer_span(&spool->buffer));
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

    input_copy(in, out);
    input_close(in);
}

void spool_discard(struct spool *spool)
{
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    buffer_free(&spool->buffer);
    spool->descriptor = -1;
}
