#include "format/format.h"

#include "format/registry.h"
#include "paste/clean.h"
#include "text/lex.h"

enum { HEAD_SIZE = 1 << 20 };

bool head_has_any(struct span head, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (span_find(head, *phrases))
            return true;
    return false;
}

static const struct format *fit_among(const struct format *const *formats, struct span head,
                                      enum format_evidence evidence)
{
    while (*formats && !((*formats)->evidence == evidence && (*formats)->recognise(head)))
        formats++;
    return *formats;
}

static const struct format *first_fit(struct span head, enum format_evidence evidence,
                                      const struct format *const *own)
{
    static const struct format *const certain[] = {&format_empty, &format_elf, NULL};
    static const struct format *const tables[] = {&format_tsv, &format_loose_tsv, NULL};
    const struct format *format = fit_among(own, head, evidence);

    if (!format)
        format = fit_among(certain, head, evidence);
    for (const struct reader_info *const *reader = all_readers(); *reader && !format; reader++)
        format = fit_among((*reader)->formats, head, evidence);
    return format ? format : fit_among(tables, head, evidence);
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
                                     bool expects_table)
{
    const struct format *format;
    struct span head = {0};
    size_t seen;

    /* A raw profile is known from its first lines, so a slow pipe streams from the start. */
    do {
        seen = head.size;
        head = span_take(input_peek(in, seen + 1 + seen / 8), HEAD_SIZE);
        format = first_fit(head, EVIDENCE_OPENING, own);
    } while (!format && head.size > seen && head.size < HEAD_SIZE);
    if (!format) {
        struct buffer cleaned = {0}, squeezed = {0};

        put_squeezed(&squeezed, clean_text(head, true, &cleaned));
        format = first_fit(buffer_span(&squeezed), EVIDENCE_PHRASE, own);
        buffer_free(&cleaned);
        buffer_free(&squeezed);
    }
    if (!format)
        format = first_fit(head, EVIDENCE_SHAPE, own);
    return !format && expects_table && !span_find_byte(head, '\0') ? &format_loose_tsv : format;
}
