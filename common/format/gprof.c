#include "format/format.h"

static bool is_gmon(struct span head)
{
    return head.size >= 8 && span_starts(head, "gmon") && (head.data[5] | head.data[6]) == 0;
}

static bool is_elf(struct span head)
{
    return span_starts(head, "\177ELF");
}

static bool is_gprof_report(struct span head)
{
    static const char *const phrases[] = {"Flat profile:",        "cumulative self",
                                          "self children called", "called+self name",
                                          "<spontaneous>",        NULL};

    return head_has_any(head, phrases);
}

const struct format format_gmon = {"a gmon.out file", "gprof-flat", EVIDENCE_OPENING, is_gmon};
const struct format format_elf = {"an executable, not a profile", NULL, EVIDENCE_OPENING, is_elf};
const struct format format_gprof_report = {"a gprof report", "gprof-flat", EVIDENCE_PHRASE,
                                           is_gprof_report};
