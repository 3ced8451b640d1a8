#include "asm-hot/annotate/grammar.h"

#include "text/lex.h"
#include "text/suffix.h"

/* A jump box's corner or an arrow, where the terminal has only ASCII: "+-->", "`--", "v ". */
static bool lex_ascii_arrow(struct span *cursor)
{
    struct span rest = *cursor;
    const struct span arrow = lex_run(&rest, "+,`-<>^");

    if (span_find(arrow, "--") ? arrow.data[0] == '-' || !rest.size
                               : !(is_one_of(arrow, "^ < > <- -> +-> ,-> `->") ||
                                   (!arrow.size && lex_literal(&rest, "v "))))
        return false;
    *cursor = rest;
    return true;
}

/* Takes blanks, the bar and the arrows. Returns whether an arrow marked a jump, call or return. */
static bool lex_drawing(struct span *cursor, bool is_ascii)
{
    for (bool has_arrow = false;;) {
        lex_blanks(cursor);
        has_arrow |= span_starts(*cursor, "\xe2\x86"); /* U+2180 to U+21BF */
        if (lex_peek(*cursor) & 0x80 || lex_peek(*cursor) == '|')
            lex_take(cursor, 1);
        else if (is_ascii && lex_ascii_arrow(cursor))
            has_arrow = true;
        else
            return has_arrow;
    }
}

static struct span without_scroll_bar(struct span text)
{
    while (cut_literal(&text, "\u2592") || cut_literal(&text, "\u25c6"))
        text = span_trim_end(text);
    return text;
}

static void lex_values(struct span *cursor, struct annotation *parsed)
{
    const bool is_percent = parsed->expected == MEASURE_PERCENT;

    for (struct span rest = *cursor; parsed->value_count < LIMIT_EVENTS; *cursor = rest) {
        struct decimal number;

        if (!is_digit(lex_peek(rest)) || !lex_decimal(&rest, ".,", &number) ||
            number.scale != (is_percent ? 2 : 0) || (is_percent && number.units > 100 * 100) ||
            !(lex_blanks(&rest) || lex_peek(rest) & 0x80 || lex_peek(rest) == '|'))
            return;
        parsed->value_ends[parsed->value_count] =
            span_end(span_trim_end(span_between(cursor->data, rest.data)));
        parsed->values[parsed->value_count++] = decimal_to_double(number);
    }
}

/* "0000000000001159 <f>:" or "0x1159 <f>:" */
static bool parse_symbol(struct span text, struct annotation *parsed)
{
    uint64_t address;

    lex_blanks(&text);
    lex_literal(&text, "0x");
    if (!lex_hex(&text, &address) || !lex_keywords(&text, "<") || !cut_literal(&text, ">:"))
        return false;
    parsed->place = address;
    parsed->rest = text;
    return true;
}

static bool lex_label(struct span *cursor, uint64_t *place)
{
    struct span rest = *cursor;

    lex_blanks(&rest);
    if (!lex_hex(&rest, place) || !lex_char(&rest, ':') ||
        (rest.size && !lex_blanks(&rest) && !(rest.data[0] & 0x80) &&
         !strchr("|+,`", rest.data[0])))
        return false;
    *cursor = rest;
    return true;
}

/* What follows the colon in --stdio. A number before a symbol is meant as a line number. */
static enum annotation_kind classify_stdio(struct span text, struct annotation *parsed)
{
    if (parsed->value_count) {
        parsed->place_type = PLACE_ADDRESS;
        if (!lex_label(&text, &parsed->place))
            return ANNOTATION_OTHER;
        parsed->rest = text;
        return ANNOTATION_INSTRUCTION;
    }
    if (parse_symbol(text, parsed))
        return ANNOTATION_SYMBOL;
    lex_word(&text);
    return parse_symbol(text, parsed) ? ANNOTATION_SYMBOL : ANNOTATION_SOURCE;
}

/* "f(x)", but not "0xc(%rax)" or "%st(1)". */
static bool has_call(struct span code)
{
    for (size_t i = 1; i + 1 < code.size; i++)
        if (code.data[i] == '(' && is_letter(code.data[i - 1]) && code.data[i + 1] != '%' &&
            code.data[i + 1] != ',' && !is_digit(code.data[i + 1]))
            return true;
    return false;
}

/* Source code and prose have punctuation or runs of words that instructions lack. */
static bool looks_like_instruction(struct span text)
{
    enum { MOST_PLAIN_WORDS = 2 };
    struct span code = instruction_split(text).code, mnemonic = lex_word(&code);
    size_t plain_words = 0;

    if (!is_letter(lex_peek(mnemonic)) || span_ends(text, ";") || span_ends(text, " {") ||
        span_ends(code, ",") || span_ends(code, ":") || span_ends(code, ".") ||
        span_find_byte(code, '=') || (has_call(code) && !span_find_byte(code, '<')) ||
        is_one_of(mnemonic, "if else do for while switch case return break continue try let fn "
                            "void static inline unsigned const struct match"))
        return false;
    lex_run(&mnemonic, LOWER_CASE "0123456789.");
    for (struct span word; (word = lex_word(&code)).size;) {
        lex_run(&word, LOWER_CASE);
        plain_words += word.size == 0;
    }
    return mnemonic.size == 0 && plain_words <= MOST_PLAIN_WORDS;
}

/* "1.42", "12" and "12(9/31)": what perf record -b adds after the bar. */
static bool lex_ipc(struct span *cursor)
{
    const size_t size = cursor->size;

    for (struct span rest = *cursor, word; (word = lex_word(&rest)).size && rest.size;
         *cursor = rest) {
        if (!is_digit(word.data[0]) || !lex_run(&word, DIGITS ".(/)").size || word.size ||
            span_starts(rest, " <"))
            break;
    }
    return cursor->size < size;
}

/* Counters and prose have a number before words too, but no register, address or operand list. */
static bool has_operands(struct span text)
{
    struct span code = instruction_split(text).code;
    const struct span mnemonic = lex_word(&code), first = lex_word(&code);

    if (first.size == 0)
        return span_starts(mnemonic, "ret") || is_one_of(mnemonic, "nop leave leaveq");
    return strchr("%$*[", first.data[0]) || span_find(first, "(%") || span_starts(first, "0x") ||
           span_find_byte(first, ',') || span_find(code, "PTR") || span_starts(code, " <");
}

static enum annotation_kind classify_stdio2(struct span text, struct annotation *parsed)
{
    const bool is_ascii = lex_peek(text) == '|';
    /* Without a share before it, '|' may well be a margin. */
    const bool has_bar = parsed->has_bar =
        span_starts(text, "\u2502") || (is_ascii && parsed->value_count);
    bool has_arrow = lex_drawing(&text, is_ascii);

    if (parse_symbol(text, parsed))
        return ANNOTATION_SYMBOL;

    const bool has_ipc = (has_bar || parsed->value_count) && lex_ipc(&text);

    parsed->place_type = lex_label(&text, &parsed->place) ? PLACE_OFFSET : PLACE_NONE;
    has_arrow |= lex_drawing(&text, is_ascii);
    parsed->rest = text;
    if (has_arrow || parsed->value_count || parsed->place_type == PLACE_OFFSET) {
        /* Not "27.82 /src/quants.c:2339", a line of the sorted summary. */
        struct span rest = text, mnemonic = lex_word(&rest);

        if (!lex_run(&mnemonic, LOWER_CASE).size || span_find_byte(mnemonic, ':') ||
            span_starts(lex_word(&rest), "->"))
            return ANNOTATION_OTHER;
        return (has_bar && (parsed->value_count || has_arrow)) || (has_ipc && has_bar) ||
                       (looks_like_instruction(text) && (has_arrow || has_operands(text)))
                   ? ANNOTATION_INSTRUCTION
                   : ANNOTATION_DOUBTFUL;
    }
    if (looks_like_instruction(text))
        return ANNOTATION_BARE;
    return has_bar ? ANNOTATION_SOURCE : ANNOTATION_OTHER;
}

static enum annotation_kind classify_caption(struct span body, struct annotation *parsed)
{
    struct span text = body;
    static const char *const measures[] = {"Percent", "Samples", "Period"};

    if (lex_keywords(&text, "Samples:")) {
        parsed->rest = text;
        return span_find(text, "event") ? ANNOTATION_SAMPLES : ANNOTATION_OTHER;
    }
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        if (!lex_literal(&text, measures[i]))
            continue;
        parsed->measure = (enum annotate_measure)i;
        lex_drawing(&text, false);

        const bool is_head = lex_keywords(&text, "Source code & Disassembly of");

        parsed->rest = is_head ? text : SPAN("");
        if (is_head)
            return ANNOTATION_HEAD;
        parsed->ipc = span_starts(text, "IPC") ? text : SPAN("");
        parsed->place_type = PLACE_NONE;
        if (text.size == 0 || parsed->ipc.size || parse_symbol(text, parsed) ||
            span_starts(text, "Disassembly of") || span_find(body, "\u2502") ||
            span_starts(body, "Percent|"))
            return ANNOTATION_CAPTION;
    }
    return ANNOTATION_OTHER;
}

int classify_annotation(struct span body, void *context)
{
    struct annotation *parsed = context;

    body = without_scroll_bar(body);
    parsed->value_count = 0;
    parsed->has_bar = false;
    if (lex_peek(body) == 'P' || lex_peek(body) == 'S')
        return (int)classify_caption(body, parsed);
    lex_values(&body, parsed);
    if (span_starts(body, "-----"))
        return ANNOTATION_SOURCE;
    return (int)(lex_char(&body, ':') ? classify_stdio(body, parsed)
                                      : classify_stdio2(body, parsed));
}

/* Only --stdio marks its lines well enough to tell the rest of an instruction from source code. */
enum continuation annotation_continues(const struct paste_line *line, const struct paste_line *next,
                                       const struct wrap *wrap)
{
    const bool is_in_symbol = lex_peek(next->body) == '<' || is_unclosed(line->body, '<', '>');

    if (next->kind || next->body.size == 0 || !(wrap->is_long || span_ends(line->body, ":")))
        return ENDS;
    switch (line->kind) {
    case ANNOTATION_HEAD:
        return GOES_ON;
    case ANNOTATION_SAMPLES:
        return span_ends(line->body, ":") || span_find(next->body, "(approx.)") ||
                       span_ends(next->body, "period]")
                   ? GOES_ON
                   : ENDS;
    case ANNOTATION_INSTRUCTION:
        if (!span_find(line->body, " : "))
            return ENDS;
        return is_in_symbol ? GOES_ON : MAY_GO_ON;
    case ANNOTATION_SOURCE:
        return lex_peek(line->body) == ':' && (is_in_symbol || span_ends(next->body, ">:"))
                   ? GOES_ON
                   : ENDS;
    default:
        return ENDS;
    }
}
