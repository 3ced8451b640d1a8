/* DTrace's aggregations by stack: a line for each frame, then one with the value. */
#include "stack-cat/detect.h"
#include "stack-cat/formats/formats.h"

#include "text/lex.h"
#include "text/suffix.h"

/* "MODULE`SYMBOL+0xOFFSET", or an address. */
static struct frame parse_frame(struct span text, struct buffer *scratch)
{
    struct frame frame = {.line = UNKNOWN};
    uint64_t offset;

    (void)scratch;
    if (span_find_byte(text, '`'))
        frame.object = lex_until(&text, '`');
    cut_offset(&text, &offset);
    frame.function = text;
    return frame;
}

static bool tells_of_drops(struct span line)
{
    return span_starts(line, "dtrace: ") && span_find(line, " drop");
}

void read_dtrace(struct recording *recording)
{
    struct buffer key = {0}; /* the line above the stack, such as execname */

    recording_event(recording, SPAN("samples"), SPAN("samples"));
    for (struct span line; input_line(recording->in, &line);) {
        struct span value = line = span_trim(line);
        int64_t cost;

        if (lex_integer(&value, &cost) && !value.size) {
            recording_thread(recording, UNKNOWN, buffer_span(&key));
            recording->costs[0] = cost;
            recording_add(recording, LEAF_FIRST);
            key.size = 0;
        } else if (tells_of_drops(line)) {
            input_loss(recording->in, recording->in->line, "DTrace dropped samples");
        } else if (span_find(line, "- Distribution -")) {
            input_loss(recording->in, recording->in->line, "left out a stack with a histogram");
            recording->depth = 0;
        } else if (is_dtrace_frame(line) || (recording->depth && line.size)) {
            /* A helper's frames, for Java or JavaScript, have no module. */
            recording_push(recording, recording_frame_of(recording, line, parse_frame));
        } else if (!recording->depth) {
            buffer_set(&key, line);
        }
    }
    if (recording->depth)
        recording_refuse(recording, "the text is cut off inside a stack");
    buffer_free(&key);
}
