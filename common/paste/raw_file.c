#include "paste/raw_file.h"

#include "paste/paste.h"

/* Each line keeps its number, for messages. */
static void extract(struct input *in, const struct paste_grammar *grammar, struct buffer *out)
{
    struct paste paste;
    uint64_t line_count = 0;
    bool is_inside = false, is_apart = true; /* a gap has followed the other text */

    paste_open(&paste, in, grammar, NULL);
    for (struct paste_line line; paste_next(&paste, &line);) {
        if (line.is_elision && is_inside)
            input_loss(in, in->line, "lines were left out");
        else if ((line.is_like_row && is_inside) || (line.kind && !is_inside && !is_apart &&
                                                     !parser_is_sure(&paste.parser, line.kind)))
            paste_lose_row(in, line.body);
        if (line.body.size || line.is_fence)
            is_inside = line.kind && (is_inside || parser_is_sure(&paste.parser, line.kind));
        is_apart = !is_inside && (is_apart || !line.body.size || line.is_elision);
        if (!is_inside || !line.kind)
            continue;
        for (; line_count + 1 < in->line; line_count++)
            put_char(out, '\n');
        put_span(out, line.body);
        put_char(out, '\n');
        line_count++;
    }
    paste_close(&paste);
}

void read_pasted_file(struct input *in, const struct paste_grammar *grammar,
                      void (*read)(struct input *in, const void *context), const void *context)
{
    struct buffer text = {0};

    extract(in, grammar, &text);

    struct input *file = input_open(stream_from_buffer(&text), in->name);

    file->format = in->format;
    file->end_report = in->end_report;
    file->wanted_report = in->wanted_report;
    in->wanted_report = 0;
    read(file, context);
    in->has_errors |= file->has_errors;
    input_close(file);
}
