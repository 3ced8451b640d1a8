#include "format/format.h"

#include "base/memory.h"
#include "paste/clean.h"
#include "text/lex.h"

enum { HEAD_SIZE = 1 << 20 };

static bool is_empty(struct span head)
{
    lex_run(&head, " \t\r\n");
    return head.size == 0;
}

const struct format format_empty = {"an empty input", NULL, EVIDENCE_SHAPE, is_empty};

static const struct format *const known[] = {
    &format_empty,

    &format_massif,       &format_ms_print,      &format_ms_print_rows,

    &format_callgrind,    &format_cg_report,

    &format_gmon,         &format_elf,           &format_gprof_report,

    &format_perfasm,      &format_perf_annotate, &format_perf_data,
    &format_perf_script,  &format_hotspot_log,   &format_print_assembly,
    &format_objdump,

    &format_method_trace, &format_text_trace,    &format_trace_report,
    &format_simpleperf,   &format_perfetto,

    &format_tsv,          &format_loose_tsv,
};

bool head_has_any(struct span head, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (span_find(head, *phrases))
            return true;
    return false;
}

static const struct format *first_fit(struct span head, enum format_evidence evidence,
                                      const struct format *const *own, size_t own_count)
{
    for (size_t i = 0; i < own_count + COUNT_OF(known); i++) {
        const struct format *format = i < own_count ? own[i] : known[i - own_count];

        if (format->evidence == evidence && format->recognise(head))
            return format;
    }
    return NULL;
}

static void put_squeezed(struct buffer *out, struct span text)
{
    char *const start = buffer_reserve(out, text.size);
    char *to = start;
    bool after_blank = false;

    for (size_t i = 0; i < text.size; i++) {
        const bool blank = is_blank(text.data[i]);

        *to = (char)(blank ? ' ' : text.data[i]);
        to += !(blank && after_blank);
        after_blank = blank;
    }
    out->size += (size_t)(to - start);
}

const struct format *format_identify(struct input *in, const struct format *const *own,
                                     size_t own_count)
{
    const struct format *format;
    struct span head = {0};
    size_t seen;

    /* A raw profile is known from its first lines, so a slow pipe streams from the start. */
    do {
        seen = head.size;
        head = span_take(input_peek(in, seen + 1 + seen / 8), HEAD_SIZE);
        format = first_fit(head, EVIDENCE_OPENING, own, own_count);
    } while (!format && head.size > seen && head.size < HEAD_SIZE);
    if (!format) {
        struct buffer cleaned = {0}, squeezed = {0};

        put_squeezed(&squeezed, clean_text(head, true, &cleaned));
        format = first_fit(buffer_span(&squeezed), EVIDENCE_PHRASE, own, own_count);
        buffer_free(&cleaned);
        buffer_free(&squeezed);
    }
    return format ? format : first_fit(head, EVIDENCE_SHAPE, own, own_count);
}
