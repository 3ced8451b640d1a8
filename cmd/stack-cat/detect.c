#include "stack-cat/detect.h"

#include "base/memory.h"
#include "cli/option.h"
#include "format/registry.h"
#include "text/lex.h"
#include "text/pprof.h"
#include "text/suffix.h"

struct span whole_lines(struct span head)
{
    const char *last = span_find_last_byte(head, '\n');

    return last ? span_between(head.data, last + 1) : head;
}

const char *find_symbol_mark(struct span row)
{
    for (const char *at; (at = span_find_byte(row, '['));) {
        row = span_between(at + 1, span_end(row));
        if (row.size > strlen(".] ") && span_find_byte(SPAN(".kguH"), at[1]) && at[2] == ']' &&
            is_blank(at[3]))
            return at;
    }
    return NULL;
}

/* Its titles, or a row: "12.34% COMMAND OBJECT [.] SYMBOL". */
static bool is_perf_report(struct span head)
{
    static const char *const titles[] = {"# Overhead ", "# Children Self ", NULL};

    if (head_has_any(head, titles) && span_find(head, "# ....."))
        return true;
    for (struct span line; lex_line(&head, &line);) {
        const char *share = span_find(line, "% ");

        if (share && share - line.data >= 4 && is_digit(share[-1]) && is_digit(share[-2]) &&
            (share[-3] == '.' || share[-3] == ',') &&
            find_symbol_mark(span_between(share, span_end(line))))
            return true;
    }
    return false;
}

/* Whether all the fields are known, and are numbers but for those with a bit in `sized`. */
static bool is_message(struct span bytes, uint64_t last_field, unsigned sized)
{
    for (struct wire_field field; protobuf_field(&bytes, &field);)
        if (field.number > last_field ||
            (field.type != WIRE_VARINT &&
             (field.type != WIRE_SIZED || !(sized >> field.number & 1))))
            return false;
    return bytes.size == 0;
}

/* It has no magic number, but its first few fields must each be what their number says. */
static bool is_pprof(struct span head)
{
    enum { ENOUGH_FIELDS = 5 };
    static const struct {
        uint8_t last_field, sized;
    } messages[PROFILE_DOC_URL + 1] = {
        [PROFILE_SAMPLE_TYPE] = {VALUE_TYPE_UNIT, 0}, [PROFILE_PERIOD_TYPE] = {VALUE_TYPE_UNIT, 0},
        [PROFILE_SAMPLE] = {SAMPLE_LABEL, 0xff},      [PROFILE_MAPPING] = {10, 0},
        [PROFILE_LOCATION] = {5, 1 << LOCATION_LINE}, [PROFILE_FUNCTION] = {5, 0},
    };
    bool has_strings = false, is_binary = false;
    struct wire_field field;

    for (int i = 0; i < ENOUGH_FIELDS; i++) {
        if (!protobuf_field(&head, &field) || field.number >= COUNT_OF(messages))
            return false;

        const bool is_string = field.number == PROFILE_STRING_TABLE;
        const uint8_t last_field = messages[field.number].last_field;

        if ((field.type != (is_string || last_field ? WIRE_SIZED : WIRE_VARINT) &&
             field.number != PROFILE_COMMENT) ||
            (is_string && !has_strings && field.bytes.size) ||
            (last_field && !is_message(field.bytes, last_field, messages[field.number].sized)))
            return false;
        has_strings |= is_string;
        is_binary |= is_string || last_field;
    }
    return is_binary;
}

static bool is_json_with(struct span head, const char *phrase)
{
    lex_run(&head, " \t\r\n");
    return lex_peek(head) == '{' && span_find(head, phrase);
}

static bool is_dhat(struct span head)
{
    return is_json_with(head, "\"dhatFileVersion\"");
}

static bool is_speedscope(struct span head)
{
    return (is_json_with(head, "\"$schema\"") && span_find(head, "speedscope")) ||
           (is_json_with(head, "\"profiles\"") && span_find(head, "\"startValue\""));
}

static bool is_chrome_trace(struct span head)
{
    lex_run(&head, " \t\r\n");
    return is_json_with(head, "\"traceEvents\"") ||
           (lex_char(&head, '[') && is_json_with(head, "\"ph\""));
}

static bool is_v8_heap(struct span head)
{
    return is_json_with(head, "\"selfSize\"") || is_json_with(head, "\"node_fields\"");
}

static bool is_v8(struct span head)
{
    return is_json_with(head, "\"functionName\"") && !is_chrome_trace(head) &&
           (span_find(head, "\"hitCount\"") ||
            (span_find(head, "\"nodes\"") && span_find(head, "\"callFrame\"")));
}

bool lex_map_name(struct span *cursor, struct span *name)
{
    struct span rest = *cursor;

    if (!lex_char(&rest, '@'))
        return false;
    *name = lex_run(&rest, LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS);
    if (!lex_char(&rest, '['))
        return false;
    *cursor = rest;
    return true;
}

/* An entry of a map that goes on over several lines. */
static bool is_bpftrace(struct span head)
{
    for (struct span line, name; lex_line(&head, &line);) {
        line = span_trim(line);
        if (lex_map_name(&line, &name) && (!line.size || span_ends(line, ",")) &&
            span_find(head, "]:"))
            return true;
    }
    return false;
}

bool is_dtrace_frame(struct span line)
{
    const char *tick = span_find_byte(line, '`');
    uint64_t address;

    if (tick)
        return tick > line.data && !span_find_byte(span_between(line.data, tick), ' ');
    return lex_address(&line, &address) && !line.size;
}

/* A frame, and then a line that holds just a number; other text may have backquotes too. */
static bool is_dtrace(struct span head)
{
    bool after_frame = false, has_modules = false;

    for (struct span line; lex_line(&head, &line);) {
        struct span rest = line = span_trim(line);

        if (after_frame && has_modules && lex_run(&rest, DIGITS).size && !rest.size)
            return true;
        if (line.size)
            after_frame = is_dtrace_frame(line) && !span_ends(line, "`");
        has_modules = after_frame && (has_modules || span_find_byte(line, '`'));
    }
    return false;
}

bool cut_folded_count(struct span *line, struct decimal *count)
{
    struct span rest = *line, word = cut_word(&rest);

    if (!rest.size || !lex_scientific(&word, count) || word.size)
        return false;
    *line = span_trim_end(rest);
    return true;
}

bool is_folded_remark(struct span line)
{
    return !span_trim_end(line).size || span_is(line, "#") || span_starts(line, "# ");
}

/* Not a row of numbers or of CSV, nor a setting such as "runs: 5". */
static bool is_stack(struct span text)
{
    struct span rest = text;

    if (lex_run(&rest, " -." DIGITS).size &&
        (!rest.size || is_one_of(span_take(rest, 1), ", ; \t") || is_blank(rest.data[-1])))
        return false;
    return !text.size || !is_one_of(span_drop(text, text.size - 1), ", : = |") ||
           (span_find_byte(text, ';') && span_ends(text, ":"));
}

struct folded_lines {
    size_t fitting, others, with_callers, with_tabs;
};

static struct folded_lines survey_folded(struct span head)
{
    struct folded_lines lines = {0};
    struct decimal count;

    if (span_find_byte(head, '\0'))
        return lines;
    head = whole_lines(head);
    for (struct span line; lex_line(&head, &line);) {
        const bool has_tab = span_find_byte(span_trim_end(line), '\t') != NULL;

        if (is_folded_remark(line))
            continue;
        if (!cut_folded_count(&line, &count) || !is_stack(line) || span_find_byte(line, '\t')) {
            lines.others++;
        } else if (lines.fitting || !lines.others) { /* a table starts with its header */
            lines.fitting++;
            lines.with_callers += span_find_byte(line, ';') != NULL;
            lines.with_tabs += has_tab;
        }
    }
    return lines;
}

static bool is_folded(struct span head)
{
    const struct folded_lines lines = survey_folded(head);

    return lines.with_callers > lines.others && !lines.with_tabs;
}

/* Searching a MiB for every kind of report takes as long as reading ten. */
static bool opens_folded(struct span head)
{
    enum { ENOUGH_LINES = 50 };
    struct span rest = whole_lines(head), line;

    for (int i = 0; i < ENOUGH_LINES; i++)
        if (!lex_line(&rest, &line))
            return false;

    const struct folded_lines lines = survey_folded(span_between(head.data, rest.data));

    return lines.with_callers * 2 > ENOUGH_LINES && !lines.others && !lines.with_tabs;
}

static bool is_loose_folded(struct span head)
{
    const struct folded_lines lines = survey_folded(head);

    return lines.with_callers && lines.fitting >= lines.others;
}

/* Without a semicolon, any list of words and numbers would do. */
static bool is_flat_folded(struct span head)
{
    const struct folded_lines lines = survey_folded(head);

    return lines.fitting && !lines.others && !lines.with_tabs;
}

/* A dictionary in Python's marshal format, whose first key is a tuple of three. */
static bool is_cprofile(struct span head)
{
    return head.size > 3 && (head.data[0] & 0x7f) == '{' &&
           ((head.data[1] & 0x7f) == ')' || (head.data[1] & 0x7f) == '(') && head.data[2] == 3;
}

static bool is_flight_recording(struct span head)
{
    return span_equal(span_take(head, sizeof "FLR"), SPAN("FLR\0"));
}

static bool is_gperftools(struct span head)
{
    const struct span cpu = SPAN("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");

    return span_equal(span_take(head, cpu.size), cpu) || span_starts(head, "heap profile: ") ||
           span_starts(head, "heap_v2/");
}

#define TOOL "stack-cat"
#define FOLDED "a file of folded stacks"

/* clang-format off */
const struct format
    format_perf_report = {"perf report output", TOOL, EVIDENCE_PHRASE, is_perf_report, NULL},
    format_pprof = {"a pprof profile", TOOL, EVIDENCE_OPENING, is_pprof, NULL},
    format_v8 = {"a V8 CPU profile", TOOL, EVIDENCE_OPENING, is_v8, NULL},
    format_speedscope = {"a speedscope profile", TOOL, EVIDENCE_OPENING, is_speedscope, NULL},
    format_dhat = {"a DHAT profile", TOOL, EVIDENCE_OPENING, is_dhat, NULL},
    format_bpftrace = {"bpftrace output", TOOL, EVIDENCE_SHAPE, is_bpftrace, NULL},
    format_dtrace = {"DTrace output", TOOL, EVIDENCE_SHAPE, is_dtrace, NULL},
    format_long_folded = {FOLDED, TOOL, EVIDENCE_OPENING, opens_folded, NULL},
    format_folded = {FOLDED, TOOL, EVIDENCE_SHAPE, is_folded, NULL},
    format_flat_folded = {FOLDED, TOOL, EVIDENCE_HINT, is_flat_folded, NULL},
    format_loose_folded = {FOLDED, TOOL, EVIDENCE_SHAPE, is_loose_folded, NULL};

#define UNREAD(what, conversion, recognise) \
    &(const struct format){what ", which profpipe does not read; " conversion, NULL, \
                           EVIDENCE_OPENING, recognise, NULL}

const struct reader_info stack_cat_reader = {
    TOOL, "sampled stacks", .priority = 60,
    (const struct format *const[]){
        &format_perf_data, &format_perf_script, &format_pprof, &format_dhat, &format_speedscope,
        &format_v8, &format_perf_report, &format_bpftrace, &format_dtrace,
        &format_loose_perf_script, &format_long_folded, &format_folded, &format_flat_folded,
        UNREAD("a Python cProfile file", "convert it with pyprof2calltree -i FILE -o OUT",
               is_cprofile),
        UNREAD("a Java flight recording", "convert it with async-profiler's jfrconv FILE OUT.collapsed",
               is_flight_recording),
        UNREAD("a gperftools or jemalloc profile", "convert it with pprof -proto PROGRAM FILE >OUT",
               is_gperftools),
        UNREAD("a Chrome trace", "open it in speedscope and export it from there", is_chrome_trace),
        UNREAD("a V8 heap profile", "open it in speedscope and export it from there", is_v8_heap),
        NULL},
    PROVIDES_STACKS | PROVIDES_CALLS | PROVIDES_LINES | PROVIDES_THREADS,
    .all_views = "stacks,meta,functions,calls,threads,lines",
    .takes = "own thread time locations qualified " STACK_OPTIONS,
};
/* clang-format on */
