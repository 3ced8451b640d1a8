/* What asm-hot reads: annotated listings, and the code that samples fall in. */
#include "asm-hot/detect.h"

#include "cli/option.h"
#include "format/registry.h"
#include "text/lex.h"

enum { OPENING_LINES = 5, SAMPLE_LINES = 2000 };

static bool any_line(struct span head, size_t most, bool (*fits)(struct span line))
{
    for (struct span line; most-- && lex_line(&head, &line);)
        if (fits(line))
            return true;
    return false;
}

/* Skips blanks and whatever has become of arrows and bars. */
static void skip_drawing(struct span *cursor)
{
    while (lex_run(cursor, " ?|/\\^").size || lex_peek(*cursor) & 0x80)
        lex_take(cursor, lex_peek(*cursor) & 0x80 ? 1 : 0);
}

static bool starts_with_code_address(struct span text)
{
    uint64_t address;

    lex_blanks(&text);
    return lex_address(&text, &address) && lex_char(&text, ':') && lex_blanks(&text) && text.size;
}

/* The same, or shortened: "0x...b40: mov". */
static bool starts_with_any_address(struct span text)
{
    struct span word = lex_word(&text);

    return (span_starts(word, "0x") || span_starts(word, "..")) && span_ends(word, ":") &&
           text.size;
}

/* Takes all up to and including the next figure with two decimals. */
static bool lex_past_share(struct span *cursor)
{
    for (size_t i = 0; i + 2 < cursor->size; i++) {
        const char *at = cursor->data + i;

        if ((at[0] == '.' || at[0] == ',') && is_digit(at[1]) && is_digit(at[2])) {
            lex_take(cursor, i + 3);
            return true;
        }
    }
    return false;
}

/* "7.10% | 0x7f2a: mov", or a row of a table. */
static bool is_perfasm_line(struct span line)
{
    while (span_find_byte(line, '%') && lex_past_share(&line)) {
        if (!lex_char(&line, '%'))
            continue;
        skip_drawing(&line);
        if (starts_with_any_address(line) || span_starts(line, "<total for region") ||
            (span_find(span_take(line, 16), ", level ") && span_find(line, ", version ")))
            return true;
    }
    return false;
}

static bool is_perfasm(struct span head)
{
    static const char *const phrases[] = {"..[Hottest", "[Hottest Region ",
                                          "PrintAssembly processed:", "<total for region ", NULL};

    return head_has_any(head, phrases) ||
           ((span_find(head, "0x") || span_find(head, ", version ")) &&
            any_line(head, SIZE_MAX, is_perfasm_line));
}

/* "23.37 : 1172: add", or the terminal interface's bar after a share and before a register. */
static bool is_annotated_line(struct span line)
{
    uint64_t address;

    while (lex_past_share(&line))
        if (lex_literal(&line, " \u2502") || lex_literal(&line, " |")
                ? span_find(line, " %") || span_find(line, "(%") || span_find(line, ", [")
                : lex_literal(&line, " : ") && lex_hex(&line, &address) && lex_literal(&line, ": "))
            return true;
    return false;
}

/* The heads of --stdio2 are much like perf report's; its arrows are its own. */
static bool is_perf_annotate(struct span head)
{
    static const char *const phrases[] = {
        "Source code & Disassembly of",
        "[percent: local ",
        "[percent: global ",
        "Percent\u2502",
        "Percent|",
        " IPC Cycle",
        "\u250c\u2500\u2192",
        "\u2514\u2500\u2192",
        "\u2514\u2500\u2500j",
        "\u250c\u2500\u2500j",
        "Percent 0x",
        " \u2193 j",
        " \u2191 j",
        " \u2193 b.",
        " \u2191 b.",
        " \u2190 ret",
        " \u2192 call",
        NULL,
    };

    return head_has_any(head, phrases) ||
           ((span_find(head, " : ") || span_find(head, " \u2502") || span_find(head, " |")) &&
            any_line(head, SIZE_MAX, is_annotated_line));
}

static bool opens_hotspot_log(struct span line)
{
    return span_starts(line, "<hotspot_log ");
}

static bool is_hotspot_log(struct span head)
{
    return any_line(head, OPENING_LINES, opens_hotspot_log);
}

/* The same without XML, as the JVM prints it on standard output. */
static bool is_print_assembly(struct span head)
{
    static const char *const phrases[] = {"[Verified Entry Point]", "Compiled method (",
                                          "Decoding compiled method", "StubRoutines::", NULL};

    return head_has_any(head, phrases) && any_line(head, SIZE_MAX, starts_with_code_address);
}

/* "0000000000001159 <f>:" */
static bool is_objdump_symbol(struct span line)
{
    uint64_t address;

    return lex_hex(&line, &address) && lex_literal(&line, " <") &&
           span_ends(span_trim_end(line), ">:");
}

static bool is_objdump(struct span head)
{
    return any_line(head, SAMPLE_LINES, is_objdump_symbol);
}

#define TOOL "asm-hot"
#define NEEDS_SAMPLES "pipe in the output of asm-hot -v functions,stacks --samples SAMPLES FILE"

const struct format format_perfasm = {"a JMH perfasm report", TOOL, EVIDENCE_PHRASE, is_perfasm,
                                      NULL};
const struct format format_perf_annotate = {"perf annotate output", TOOL, EVIDENCE_PHRASE,
                                            is_perf_annotate, NULL};
const struct format format_hotspot_log = {"a HotSpot log", TOOL, EVIDENCE_OPENING, is_hotspot_log,
                                          NEEDS_SAMPLES};
const struct format format_print_assembly = {"HotSpot's PrintAssembly output", TOOL, EVIDENCE_SHAPE,
                                             is_print_assembly, NEEDS_SAMPLES};
const struct format format_objdump = {"an objdump listing", TOOL, EVIDENCE_SHAPE, is_objdump,
                                      NEEDS_SAMPLES};

/* clang-format off */
const struct reader_info asm_hot_reader = {
    "asm-hot", "a listing of hot code", .priority = 40,
    (const struct format *const[]){
        &format_perfasm, &format_perf_annotate, &format_hotspot_log, &format_print_assembly,
        &format_objdump, NULL},
    PROVIDES_STACKS,
    .all_views = "meta,functions,instructions,regions,loops,inlined,stacks",
    .takes = STACK_OPTIONS,
};
/* clang-format on */
