#include "paste/raw_file.h"

#include "paste/paste.h"

/*
 * Where the last line stood: a gap parts the file from what is around it, and mere text does not.
 */
enum whereabouts { BEFORE_FILE, IN_FILE, IN_TEXT, BEYOND_GAP };

struct extractor {
    struct paste paste;
    const struct pasted_file *format;
    enum whereabouts where;
    struct buffer text;
    uint64_t line_count;
};

/* Each line keeps its number, for messages. */
static void put_line(struct extractor *extractor, uint64_t number, struct span line)
{
    for (; extractor->line_count + 1 < number; extractor->line_count++)
        put_char(&extractor->text, '\n');
    put_span(&extractor->text, line);
    put_char(&extractor->text, '\n');
    extractor->line_count++;
}

static void take_known(struct extractor *extractor, const struct paste_line *line)
{
    struct input *in = extractor->paste.feed.in;

    if (extractor->where != IN_FILE && !parser_is_sure(&extractor->paste.parser, line->kind)) {
        if (extractor->where == IN_TEXT)
            paste_lose_row(in, line->body);
        return;
    }
    if (extractor->where == BEYOND_GAP && extractor->format->openings & KIND_BIT(line->kind))
        put_line(extractor, in->line - 1, span_of(extractor->format->border));
    else if (extractor->where == BEYOND_GAP)
        input_loss(in, in->line, "the file goes on after other text, so lines may be missing");
    put_line(extractor, in->line, line->body);
    extractor->where = IN_FILE;
}

static void take_other(struct extractor *extractor, const struct paste_line *line)
{
    struct input *in = extractor->paste.feed.in;

    if (extractor->where == IN_FILE && line->is_elision)
        input_loss(in, in->line, "lines were left out");
    else if (extractor->where == IN_FILE && line->is_like_row)
        paste_lose_row(in, line->body);
    if (extractor->where == BEFORE_FILE)
        return;
    if (line->is_fence || line->is_elision || (!line->body.size && extractor->where == IN_TEXT))
        extractor->where = BEYOND_GAP;
    else if (line->body.size && extractor->where == IN_FILE)
        extractor->where = IN_TEXT;
}

void read_pasted_file(struct input *in, const struct pasted_file *format, const void *context)
{
    struct extractor extractor = {.format = format};

    paste_open(&extractor.paste, in, &format->grammar, NULL);
    for (struct paste_line line; paste_next(&extractor.paste, &line);)
        (line.kind ? take_known : take_other)(&extractor, &line);
    paste_close(&extractor.paste);

    struct input *file = input_open(stream_from_buffer(&extractor.text), in->name);

    file->format = in->format;
    file->end_report = in->end_report;
    file->wanted_report = in->wanted_report;
    in->wanted_report = 0;
    format->read(file, context);
    in->has_errors |= file->has_errors;
    input_close(file);
}
