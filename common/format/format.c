#include "format/format.h"

#include "format/registry.h"
#include "paste/markup.h"
#include "text/lex.h"

enum { HEAD_SIZE = 1 << 20, OVERLAP = 4096, KEPT_SIZE = 64 * 1024 };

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

/* The head as EVIDENCE_PHRASE has it. The caller frees it. */
static struct buffer restore(struct span head)
{
    struct buffer restored = {0}, squeezed = {0};

    markup_undo_all(&(struct markup){0}, head, &restored);
    put_squeezed(&squeezed, buffer_span(&restored));
    buffer_free(&restored);
    return squeezed;
}

bool format_head_has(struct input *in, bool (*recognise)(struct span head))
{
    struct buffer head = restore(span_take(input_peek(in, 0), HEAD_SIZE));
    const bool has = recognise(buffer_span(&head));

    buffer_free(&head);
    return has;
}

/* Of the whole lines from `*searched` on, and a few before them. Another's goes to `foreign`. */
static const struct format *find_report(struct span head, size_t *searched, bool is_all,
                                        const struct format *const *own,
                                        const struct format **foreign)
{
    const char *last =
        is_all ? span_end(head) : span_find_last_byte(span_drop(head, *searched), '\n');
    struct span lines = span_drop(head, *searched > OVERLAP ? *searched - OVERLAP : 0);

    if (!last || (size_t)(last - head.data) == *searched)
        return NULL;
    if (*searched > OVERLAP)
        lex_until(&lines, '\n');
    *searched = (size_t)(last - head.data);

    struct buffer text = restore(span_between(lines.data < last ? lines.data : last, last));
    const struct format *format = fit_among(own, buffer_span(&text), EVIDENCE_PHRASE);

    if (!format && !*foreign)
        *foreign =
            first_fit(buffer_span(&text), EVIDENCE_PHRASE, (const struct format *const[]){NULL});
    buffer_free(&text);
    return format;
}

/*
 * Looks at each piece of the first MiB as it arrives, so that a pipe that stays open streams from
 * the start. Only at the input's opening can a raw profile be found.
 */
static const struct format *search(struct input *in, const struct format *const *own,
                                   const struct format **foreign)
{
    const bool is_opening = in->line == 0;
    const struct format *format = NULL, *raw = NULL;
    size_t seen = 0, tried = 0, searched = 0;

    for (bool is_all = false; !is_all && !format && !raw;) {
        const struct span head = span_take(input_peek(in, seen + 1), HEAD_SIZE);
        const bool is_due = head.size > tried + tried / 8;

        is_all = head.size == seen || head.size == HEAD_SIZE;
        seen = head.size;
        if (is_opening && (is_due || is_all)) {
            raw = first_fit(head, EVIDENCE_OPENING, own);
            tried = seen;
        }
        format = raw ? NULL : find_report(head, &searched, is_all, own, foreign);
        if (format && is_opening && tried < seen)
            raw = first_fit(head, EVIDENCE_OPENING, own);
    }
    return raw ? raw : format;
}

/* Some logs have tabs after each line's job, and would pass for tables. */
static bool starts_with_clock_times(struct span head)
{
    struct span line;
    int count = 0;

    for (int i = 0; i < 2 && lex_line(&head, &line); i++) {
        while (lex_until(&line, ':'),
               line.size > 2 && !(is_digit(line.data[0]) && line.data[2] == ':'))
            continue;
        count += line.size > 2;
    }
    return count == 2;
}

/* Consumes the head, but for its last lines. False if nothing follows it. */
static bool skip_head(struct input *in)
{
    const struct span head = input_peek(in, HEAD_SIZE + 1);
    const char *end = span_find_last_byte(span_take(head, HEAD_SIZE - KEPT_SIZE), '\n');

    if (head.size <= HEAD_SIZE || !end || span_find_byte(span_take(head, OVERLAP), '\0'))
        return false;
    for (struct span line; in->next <= end;)
        input_line(in, &line);
    return true;
}

const struct format *format_identify(struct input *in, const struct format *const *own,
                                     bool expects_table)
{
    const struct format *other = NULL, *format = search(in, own, &other);

    if (format)
        return format;

    const struct span head = span_take(input_peek(in, 0), HEAD_SIZE);
    const struct format *shape = other ? NULL : first_fit(head, EVIDENCE_SHAPE, own);

    if (shape == &format_loose_tsv && !expects_table) /* folded stacks have separators too */
        shape = first_fit(head, EVIDENCE_SHAPE, (const struct format *const[]){NULL});
    if (!other && !shape && expects_table && !span_find_byte(head, '\0'))
        return &format_loose_tsv;
    if (!other && !shape)
        shape = first_fit(head, EVIDENCE_HINT, own);
    if (shape && (shape != &format_loose_tsv || expects_table || !starts_with_clock_times(head)))
        return shape;
    /* A consumer has no formats of its own, and takes any. */
    while (!format && !(other && !own[0]) && input_offset(in) < FORMAT_SEARCH_BYTES &&
           skip_head(in))
        format = search(in, own, &other);
    return format ? format : other ? other : in->line ? NULL : shape;
}
