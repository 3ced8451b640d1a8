#include "perf/formats.h"

#include "perf/line.h"
#include "text/lex.h"

enum { OPENING_LINES = 300 };

static bool is_perf_data(struct span head)
{
    return span_starts(head, "PERFILE2") || span_starts(head, "2ELIFREP");
}

/* Takes the next line that is neither blank nor a comment. */
static struct span lex_content(struct span *head)
{
    for (struct span line; lex_line(head, &line);)
        if (span_trim(line).size && line.data[0] != '#')
            return line;
    return SPAN("");
}

/* Whether that line is a heading, and its first frame if it has one. */
static bool lex_sample(struct span *head, struct perf_heading *heading, struct perf_frame *frame)
{
    const struct span line = lex_content(head);
    struct span rest = *head;

    *frame = (struct perf_frame){0};
    if (!perf_parse_heading(line, lex_peek(rest) == '\t', heading))
        return false;
    perf_parse_frame(heading->frame.size ? heading->frame : lex_until(&rest, '\n'), frame);
    return true;
}

static bool is_usual_sample(struct span *head)
{
    struct perf_heading heading;
    struct perf_frame frame;

    if (!lex_sample(head, &heading, &frame))
        return false;
    if (heading.time != UNKNOWN)
        return (heading.event.size || heading.record.size) &&
               !span_find_byte(heading.command, '\t');
    return heading.event.size && heading.tid != UNKNOWN && frame.has_object;
}

static bool is_script(struct span head)
{
    return is_usual_sample(&head);
}

static bool starts_with_chain(struct span head)
{
    struct perf_frame frame;
    struct span line = lex_content(&head);

    if (lex_peek(line) != '\t' && !span_find_byte(line, '\t'))
        lex_line(&head, &line);
    if (!lex_char(&line, '\t') || span_find_byte(line, '\t') || !perf_parse_frame(line, &frame))
        return false;

    const size_t padding = lex_blanks(&line);

    return padding + lex_word(&line).size == PERF_ADDRESS_WIDTH;
}

static bool is_loose_script(struct span head)
{
    struct span rest = head;
    struct perf_heading heading;
    struct perf_frame frame;

    if (starts_with_chain(head) ||
        (lex_sample(&rest, &heading, &frame) && heading.is_padded &&
         (heading.time != UNKNOWN || heading.event.size || frame.has_object ||
          (frame.address > UINT32_MAX && !is_digit(lex_peek(frame.symbol))))))
        return true;
    for (int i = 0; i < OPENING_LINES && head.size; i++)
        if (is_usual_sample(&head))
            return true;
    return false;
}

static bool is_bare_script(struct span head)
{
    const struct span line = lex_content(&head);
    struct perf_heading heading;

    return !span_find_byte(line, '\t') && !span_find_byte(line, '%') &&
           perf_parse_heading(line, lex_peek(head) == '\t', &heading) &&
           (heading.frame.size || heading.time != UNKNOWN || lex_peek(head) == '\t');
}

#define SCRIPT "perf script output"

const struct format format_perf_data = {"a perf recording", "stack-cat", EVIDENCE_OPENING,
                                        is_perf_data, NULL};
const struct format format_perf_script = {SCRIPT, "stack-cat", EVIDENCE_OPENING, is_script, NULL};
const struct format format_loose_perf_script = {SCRIPT, "stack-cat", EVIDENCE_SHAPE,
                                                is_loose_script, NULL};
const struct format format_bare_perf_script = {SCRIPT, NULL, EVIDENCE_SHAPE, is_bare_script, NULL};
