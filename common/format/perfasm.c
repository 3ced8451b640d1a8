#include "format/format.h"

static bool is_perfasm(struct span head)
{
    static const char *const phrases[] = {"[Hottest Region", "Hottest code regions",
                                          "PrintAssembly processed:", NULL};

    return head_has_any(head, phrases);
}

static bool is_perf_annotate(struct span head)
{
    static const char *const phrases[] = {"Source code & Disassembly of",
                                          "Event count (approx.):", NULL};

    return head_has_any(head, phrases);
}

const struct format format_perfasm = {"a JMH perfasm report", "asm-hot", EVIDENCE_PHRASE,
                                      is_perfasm};
const struct format format_perf_annotate = {"perf annotate output", "asm-hot", EVIDENCE_PHRASE,
                                            is_perf_annotate};
