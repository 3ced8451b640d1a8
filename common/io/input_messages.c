/* The half of io/input.h that names reports and says what is wrong with them. */
#include "io/input.h"

#include "base/diag.h"
#include "base/memory.h"

#include <inttypes.h>

#define DAMAGED "it is damaged or cut off"

static bool is_wanted(const struct input *in)
{
    return !in->wanted_report || in->wanted_report == (in->report ? in->report : 1);
}

static void put_place(struct buffer *out, const struct input *in, uint64_t line)
{
    put_span(out, in->source);
    if (line && !in->is_derived)
        put_format(out, ":%" PRIu64, line);
}

PRINTF_LIKE(4, 0)
static void report_error(struct input *in, uint64_t line, uint64_t offset, const char *format,
                         va_list arguments)
{
    struct buffer message = {0};

    in->has_errors = true;
    in->loss = DAMAGED;
    if (!is_wanted(in) || (input_is_broken(in) && in->next == in->end))
        return;
    put_place(&message, in, line);
    if (offset && !in->is_derived)
        put_format(&message, ": byte %" PRIu64, offset);
    put_string(&message, ": ");
    put_vformat(&message, format, arguments);
    diag_error("%s", buffer_string(&message));
    buffer_free(&message);
}

void input_error(struct input *in, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report_error(in, in->line, in->line ? 0 : input_offset(in), format, arguments);
    va_end(arguments);
}

void input_error_at(struct input *in, uint64_t line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report_error(in, line, 0, format, arguments);
    va_end(arguments);
}

PRINTF_LIKE(3, 0)
static const char *add_note(struct input *in, uint64_t line, const char *format, va_list arguments)
{
    struct buffer text = {0};

    for (size_t i = 0; i < in->note_count; i++) {
        if (in->notes[i].format == format || i == MOST_NOTES - 1) {
            in->notes[i].count++;
            return in->notes[i].text;
        }
    }
    put_vformat(&text, format, arguments);
    buffer_string(&text);
    in->notes[in->note_count++] = (struct note){format, text.data, line, 1};
    return text.data;
}

void input_note(struct input *in, uint64_t line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_note(in, line, format, arguments);
    va_end(arguments);
}

void input_loss(struct input *in, uint64_t line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const char *text = add_note(in, line, format, arguments);

    va_end(arguments);
    in->loss = in->loss ? in->loss : text;
}

static void end_report(struct input *in)
{
    struct buffer place = {0}, summary = {0};

    if (in->end_report && is_wanted(in))
        in->end_report(in);
    in->loss = NULL;

    for (size_t i = 0; i < in->note_count; i++) {
        const struct note *note = &in->notes[i];

        if (i == 0)
            put_place(&place, in, note->line);
        else if (note->line)
            put_format(&summary, "; line %" PRIu64 ": ", note->line);
        else
            put_string(&summary, "; ");
        put_string(&summary, note->text);
        if (note->count > 1)
            put_format(&summary, " (and %" PRIu64 " more like it)", note->count - 1);
        free(note->text);
    }
    if (in->note_count && is_wanted(in))
        diag_warning(buffer_string(&place), "%s", buffer_string(&summary));
    in->note_count = 0;
    buffer_free(&place);
    buffer_free(&summary);
}

bool input_begin_report(struct input *in)
{
    if (in->report) {
        end_report(in);
        in->source_text.size = 0;
        put_format(&in->source_text, "%s#%" PRIu64, in->name, in->report + 1);
        in->source = span_of(buffer_string(&in->source_text));
    }
    in->report++;
    return is_wanted(in);
}

void input_close(struct input *in)
{
    const uint64_t reports = in->report ? in->report : 1;

    in->loss = input_is_broken(in) ? DAMAGED : in->loss;
    end_report(in);
    if (input_is_broken(in) && in->line)
        diag_error("%s:%" PRIu64 ": %s", in->name, in->line + 1, in->stream->error);
    else if (input_is_broken(in))
        diag_error("%s: byte %" PRIu64 ": %s", in->name, in->bytes_read, in->stream->error);
    else if (in->wanted_report > reports)
        diag_error("%s: no report #%" PRIu64 "; it holds %" PRIu64, in->name, in->wanted_report,
                   reports);
    input_discard(in);
}
