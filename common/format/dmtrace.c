#include "format/format.h"

#include "text/lex.h"

static bool is_method_trace(struct span head)
{
    return span_starts(head, "*version") || span_starts(head, "SLOW");
}

/* After its comments, a textual trace has lines of time, thread and name. */
static bool is_text_trace(struct span head)
{
    for (struct span line; lex_line(&head, &line);) {
        int64_t time, thread;

        if (line.size && line.data[0] != '#')
            return lex_count(&line, &time) && lex_char(&line, ' ') && lex_count(&line, &thread) &&
                   lex_blanks(&line) && is_letter(lex_peek(line));
    }
    return false;
}

static bool is_trace_report(struct span head)
{
    static const char *const phrases[] = {"Total cycles:", "Usecs self % sum %", NULL};

    return head_has_any(head, phrases);
}

const struct format format_method_trace = {"an Android method trace", "dmt-cat", EVIDENCE_OPENING,
                                           is_method_trace};
const struct format format_text_trace = {"a textual method trace", "dmt-cat", EVIDENCE_SHAPE,
                                         is_text_trace};
const struct format format_trace_report = {"a dmtracedump report", "dmt-cat", EVIDENCE_PHRASE,
                                           is_trace_report};
