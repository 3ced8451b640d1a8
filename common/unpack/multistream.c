#include "unpack/multistream.h"

enum { LARGEST_STEP = 1 << 30 };

static unsigned step_size(size_t size)
{
    return size < LARGEST_STEP ? (unsigned)size : LARGEST_STEP;
}

size_t multistream_read(struct stream *stream, char *to, size_t room)
{
    struct multistream *members = (struct multistream *)stream;
    struct input *source = members->decoder.source;
    struct decode_step step = {.out_size = step_size(room)};

    step.out = to;
    while (step.out_size == step_size(room) && !stream->error[0]) {
        const struct span bytes = input_peek(source, members->may_hold_output ? 0 : 1);

        if (bytes.size == 0 && !members->may_hold_output)
            return decoder_end(&members->decoder, members->inside_member ? members->format : NULL);
        if (!members->inside_member && bytes.data[0] == '\0') {
            input_skip(source, 1);
            continue;
        }
        step.in = source->next;
        step.in_size = step_size(bytes.size);
        step.starts_member = !members->inside_member;
        members->inside_member = !members->decode(members, &step);
        members->may_hold_output = members->inside_member && step.out_size == 0;
        input_skip(source, step_size(bytes.size) - step.in_size);
    }
    return step_size(room) - step.out_size;
}
