/* Just the start of the inputs, for completion. */
#include "unpack/decode.h"

#include "unpack/decoder.h"

enum { BUDGET = 5 << 20, COST_OF_A_READ = 32 << 10 };

/* One budget for all inputs, so that neither a large file nor many small ones make Tab slow. */
static size_t spent; /* such a run has one thread */

bool head_is_spent(void)
{
    return spent > BUDGET;
}

static size_t read_head(struct stream *stream, char *to, size_t room)
{
    if (head_is_spent())
        return stream_fail(stream, "only the head was asked for");

    const size_t size = decoder_copy(stream, to, room);

    spent += size + COST_OF_A_READ;
    return size;
}

struct input *input_head(struct input *in)
{
    return input_open(decoder_new(sizeof(struct decoder), in, read_head, decoder_close), in->name);
}
