#include "format/format.h"

#include "text/lex.h"

enum { MOST_HEADER_LINES = 1000 };

static bool is_callgrind(struct span head)
{
    struct span line;

    for (int i = 0; i < MOST_HEADER_LINES && lex_line(&head, &line); i++) {
        if (span_starts(line, "events:") || span_starts(line, "# callgrind format"))
            return true;
        if (line.size && line.data[0] != '#' && line.data[0] != '=' &&
            !span_ends(lex_word(&line), ":"))
            return false;
    }
    return false;
}

static bool is_cg_report(struct span head)
{
    static const char *const phrases[] = {"PROGRAM TOTALS", "Events shown:", " file:function",
                                          NULL};

    return head_has_any(head, phrases);
}

const struct format format_callgrind = {"a Cachegrind or Callgrind profile", "cg-sort",
                                        EVIDENCE_OPENING, is_callgrind};
const struct format format_cg_report = {"a cg_annotate or callgrind_annotate report", "cg-sort",
                                        EVIDENCE_PHRASE, is_cg_report};
