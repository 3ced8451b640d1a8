#include "dmt-cat/detect.h"

#include "base/memory.h"
#include "cli/option.h"
#include "format/registry.h"
#include "text/lex.h"
#include "text/protobuf.h"

/* The high byte of the version tells the header from a text that starts with that word. */
static bool is_method_trace(struct span head)
{
    enum { VERSION_HIGH_AT = 5 };

    if (span_starts(head, "SLOW"))
        return head.size > VERSION_HIGH_AT && head.data[VERSION_HIGH_AT] == 0;
    return span_starts(head, "*version\n") || span_starts(head, "*version\r\n");
}

static bool is_simpleperf(struct span head)
{
    return span_starts(head, "SIMPLEPERF");
}

static bool has_binary_byte(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((uint8_t)text.data[i] < '\t')
            return true;
    return false;
}

/* Perfetto has no magic: it is a run of protobuf packets, each tagged with the byte of an LF. */
static bool is_perfetto(struct span head)
{
    enum { ENOUGH_PACKETS = 3 };
    bool is_binary = false;

    for (int packets = 0; packets < ENOUGH_PACKETS && head.size; packets++) {
        uint64_t size;

        if (!lex_char(&head, '\n') || !protobuf_varint(&head, &size) ||
            (!packets && size > head.size))
            return false;
        is_binary |= has_binary_byte(lex_take(&head, span_take(head, (size_t)size).size));
    }
    return is_binary;
}

/* Takes "TIME THREAD" and one blank. */
static bool lex_time_and_thread(struct span *line)
{
    struct span rest = *line;
    int64_t time, thread;

    if (!lex_count(&rest, &time) || lex_peek(rest) != ' ' || !lex_blanks(&rest) ||
        !lex_count(&rest, &thread) || !is_blank(lex_peek(rest)))
        return false;
    *line = span_drop(rest, 1);
    return true;
}

/* "A", "A.f" or "A.f SIGNATURE", after any indent. */
static bool is_call(struct span text)
{
    const struct span name = lex_word(&text), signature = lex_word(&text);

    return is_letter(lex_peek(name)) && text.size == 0 &&
           (signature.size == 0 || span_find_byte(name, '.'));
}

/* Many tables have two numbers and a word, so a call must be seen to nest or to return. */
static bool is_text_trace(struct span head)
{
    struct span calls[64], line;
    size_t count = 0;
    bool has_times = false, nests = false, returns = false;

    while (count < COUNT_OF(calls) && lex_line(&head, &line)) {
        line = span_trim_end(line);
        if (line.size == 0 || line.data[0] == '#')
            continue;
        has_times |= lex_time_and_thread(&line);
        if (!is_call(line))
            return has_times && (nests || returns);
        nests |= count && is_blank(lex_peek(line)) && !span_equal(line, calls[count - 1]);
        for (size_t i = 0; i < count; i++)
            returns |= span_equal(line, calls[i]);
        calls[count++] = line;
    }
    return has_times ? nests || returns : nests && returns;
}

/* 9 for 12, . for 1.5, % for 1.5%, + for 3+0, / for 1/3, x for [7], else ?. */
static char shape_of(struct span word)
{
    const bool is_index = lex_char(&word, '[');

    if (lex_run(&word, DIGITS).size == 0)
        return '?';
    if (is_index || word.size == 0)
        return (char)(!is_index ? '9' : span_is(word, "]") ? 'x' : '?');

    const char mark = *lex_take(&word, 1).data;

    if (lex_run(&word, DIGITS).size == 0 || !span_find_byte(SPAN(".+/"), mark))
        return '?';
    return (char)(word.size == 0 ? mark : span_is(word, "%") ? '%' : '?');
}

/* An excerpt may be rows alone. */
static bool has_row(struct span line)
{
    static const char *const rows[] = {"9..x?", "x%+9?", "%x/9?", "99..+x?", NULL};
    char shapes[24];
    size_t count = 0;

    for (struct span word; count < sizeof shapes && (word = lex_word(&line)).size;)
        shapes[count++] = shape_of(word);
    return head_has_any((struct span){shapes, count}, rows);
}

/* " 1 ent 20 ..a.B.f ()V" */
bool is_record_listing(struct span head)
{
    if (span_find(head, "Trace (threadID action usecs"))
        return true;
    for (const char *at; (at = span_find(head, " ent "));) {
        struct span rest = span_between(at + strlen(" ent "), span_end(head));

        if (at > head.data && is_digit(at[-1]) && lex_run(&rest, DIGITS).size &&
            span_find_byte(lex_word(&rest), '.') && span_starts(rest, " ("))
            return true;
        head = rest;
    }
    return false;
}

static bool is_trace_report(struct span head)
{
    static const char *const phrases[] = {"Usecs self % sum %", "index %/total %/self index",
                                          "Cycles %/total Cumul.%", "Total waiting cycles:", NULL};

    if (head_has_any(head, phrases) || is_record_listing(head))
        return true;
    for (struct span line; lex_line(&head, &line);)
        if (span_find_byte(line, '[') && has_row(line))
            return true;
    return false;
}

const struct format format_method_trace = {"an Android method trace", "dmt-cat", EVIDENCE_OPENING,
                                           is_method_trace, NULL};
const struct format format_text_trace = {"a textual method trace", "dmt-cat", EVIDENCE_SHAPE,
                                         is_text_trace, NULL};
const struct format format_trace_report = {"a dmtracedump report", "dmt-cat", EVIDENCE_PHRASE,
                                           is_trace_report, NULL};
static const struct format format_simpleperf = {"a Simpleperf recording, which profpipe does not "
                                                "read; convert it with report_sample.py -i FILE",
                                                NULL, EVIDENCE_OPENING, is_simpleperf, NULL};
static const struct format format_perfetto = {
    "a Perfetto trace, which profpipe does not read; convert its samples with traceconv profile "
    "--perf FILE",
    NULL, EVIDENCE_SHAPE, is_perfetto, NULL};

/* clang-format off */
const struct reader_info dmt_cat_reader = {
    "dmt-cat", "a method trace", .priority = 50,
    (const struct format *const[]){
        &format_method_trace, &format_text_trace, &format_trace_report, &format_simpleperf,
        &format_perfetto, NULL},
    PROVIDES_STACKS | PROVIDES_CALLS | PROVIDES_THREADS | PROVIDES_SLICES | MAY_LACK_STACKS,
    .all_views = "stacks,meta,functions,calls,threads,filters",
    .takes = "thread time timeline qualified fold-beyond " STACK_OPTIONS,
    .options = (const struct option_spec[]){
        {"clock", 0, "WHICH", "method traces: cpu or wall", .choices = "cpu wall"},
        {"filters", 'f', "FILE", "method traces: dmtracedump's filter file", .offer = OFFER_FILES},
        {"mapping", 0, "FILE", "method traces: an R8 or ProGuard mapping", .offer = OFFER_FILES},
        {0},
    },
};
/* clang-format on */
