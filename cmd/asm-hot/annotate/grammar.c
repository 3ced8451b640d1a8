#include "asm-hot/annotate/grammar.h"

#include "text/lex.h"

/* Takes blanks, the bar and the arrows. Returns whether an arrow marked a jump, call or return. */
static bool lex_drawing(struct span *cursor)
{
    bool has_arrow = false;

    for (lex_blanks(cursor); lex_peek(*cursor) & 0x80 || lex_peek(*cursor) == '|';) {
        has_arrow |= span_starts(*cursor, "\xe2\x86"); /* U+2180 to U+21BF */
        lex_take(cursor, 1);
        lex_blanks(cursor);
    }
    return has_arrow;
}

static struct span without_scroll_bar(struct span text)
{
    while (span_ends(text, "\u2592") || span_ends(text, "\u25c6"))
        text = span_trim_end(span_take(text, text.size - strlen("\u2592")));
    return text;
}

static void lex_values(struct span *cursor, struct annotation *parsed)
{
    const bool is_percent = parsed->expected == MEASURE_PERCENT;

    for (struct span rest = *cursor; parsed->value_count < LIMIT_EVENTS; *cursor = rest) {
        struct decimal number;

        if (!is_digit(lex_peek(rest)) || !lex_decimal(&rest, ".,", &number) ||
            number.scale != (is_percent ? 2 : 0) || (is_percent && number.units > 100 * 100) ||
            !(lex_blanks(&rest) || lex_peek(rest) & 0x80))
            return;
        parsed->values[parsed->value_count++] = decimal_to_double(number);
    }
}

/* "0000000000001159 <f>:" or "0x1159 <f>:" */
static bool parse_symbol(struct span text, struct annotation *parsed)
{
    uint64_t address;

    lex_blanks(&text);
    lex_literal(&text, "0x");
    if (!lex_hex(&text, &address) || !lex_keywords(&text, "<") || !span_ends(text, ">:"))
        return false;
    parsed->rest = span_take(text, text.size - strlen(">:"));
    return true;
}

static bool lex_label(struct span *cursor, uint64_t *place)
{
    struct span rest = *cursor;

    lex_blanks(&rest);
    if (!lex_hex(&rest, place) || !lex_char(&rest, ':') ||
        (rest.size && !lex_blanks(&rest) && !(rest.data[0] & 0x80)))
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

static enum annotation_kind classify_stdio2(struct span text, struct annotation *parsed)
{
    const bool has_bar = span_starts(text, "\u2502");
    bool is_sure = lex_drawing(&text) || parsed->value_count;

    if (parse_symbol(text, parsed))
        return ANNOTATION_SYMBOL;
    parsed->place_type = lex_label(&text, &parsed->place) ? PLACE_OFFSET : PLACE_NONE;
    is_sure |= lex_drawing(&text) || parsed->place_type == PLACE_OFFSET;
    parsed->rest = text;
    if (is_sure) {
        /* Not "27.82 /src/quants.c:2339", a line of the sorted summary. */
        const struct span mnemonic = lex_word(&text);

        return is_letter(lex_peek(mnemonic)) && !span_find_byte(mnemonic, ':')
                   ? ANNOTATION_INSTRUCTION
                   : ANNOTATION_OTHER;
    }
    if (looks_like_instruction(text))
        return ANNOTATION_BARE;
    return has_bar ? ANNOTATION_SOURCE : ANNOTATION_OTHER;
}

static enum annotation_kind classify_caption(struct span text, struct annotation *parsed)
{
    static const char *const measures[] = {"Percent", "Samples", "Period"};

    if (lex_keywords(&text, "Samples:")) {
        parsed->rest = text;
        return span_find(text, "event") ? ANNOTATION_SAMPLES : ANNOTATION_OTHER;
    }
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        if (!lex_literal(&text, measures[i]))
            continue;
        parsed->measure = (enum annotate_measure)i;
        lex_drawing(&text);

        const bool is_head = lex_keywords(&text, "Source code & Disassembly of");

        parsed->rest = is_head ? text : SPAN("");
        if (is_head)
            return ANNOTATION_HEAD;
        if (text.size == 0 || parse_symbol(text, parsed) || span_starts(text, "Disassembly of"))
            return ANNOTATION_CAPTION;
    }
    return ANNOTATION_OTHER;
}

int classify_annotation(struct span body, void *context)
{
    struct annotation *parsed = context;

    body = without_scroll_bar(body);
    parsed->value_count = 0;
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
