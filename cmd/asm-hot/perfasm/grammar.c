#include "asm-hot/perfasm/grammar.h"

#include "text/lex.h"

/* Rounding lets totals pass 100 a little. */
#define LARGEST_SHARE 1000.0

void lex_gutter(struct span *cursor)
{
    size_t size = 0;

    for (; size < cursor->size; size++) {
        const char byte = cursor->data[size];
        const bool starts_word = size + 1 < cursor->size && is_letter(cursor->data[size + 1]) &&
                                 cursor->data[size + 1] != 'v';

        if (!(byte & 0x80) && !is_blank(byte) && byte != '?' && byte != '|' && byte != '/' &&
            byte != '\\' && byte != '^' && (byte != 'v' || starts_word))
            break;
    }
    lex_take(cursor, size);
}

static bool lex_value(struct span *cursor, enum unit unit, double *amount)
{
    struct span rest = *cursor;
    struct decimal number;

    if (lex_peek(rest) == '-' || !lex_decimal(&rest, ".,", &number))
        return false;
    *amount = number.units ? decimal_to_double(number) : TINY_SHARE;
    if (unit == UNIT_PERCENT ? !lex_char(&rest, '%') || *amount > LARGEST_SHARE
                             : rest.size && !is_blank(rest.data[0]))
        return false;
    *cursor = rest;
    return true;
}

static void lex_values(struct span *cursor, struct perfasm_line *parsed)
{
    const size_t size = cursor->size;
    double amount;

    while (parsed->value_count < LIMIT_EVENTS && lex_value(cursor, parsed->unit, &amount)) {
        parsed->is_spaced |= parsed->blanks_after > 1;
        parsed->values[parsed->value_count++] = (struct value){amount, size - cursor->size};
        if (span_starts(*cursor, "? ") || span_is(*cursor, "?"))
            parsed->is_unplaced = lex_char(cursor, '?');
        parsed->blanks_after = lex_blanks(cursor);
    }
}

/* "0x...b40:" or just "b40:", to which a poster has cut an address. */
static bool lex_address_end(struct span *cursor, uint64_t *end)
{
    enum { FEWEST_DIGITS = 3 };
    struct span rest = *cursor, letters = *cursor;
    const bool is_marked = lex_short_address(&rest, end);

    if (!is_marked && (!lex_hex(&rest, end) || cursor->size - rest.size < FEWEST_DIGITS ||
                       lex_run(&letters, "abcdef").size == cursor->size - rest.size))
        return false;
    if (!lex_char(&rest, ':') || !lex_blanks(&rest) ||
        !(is_marked || (lex_peek(rest) >= 'a' && lex_peek(rest) <= 'z')))
        return false;
    *cursor = rest;
    return true;
}

/* Our own report has "@0x4c0:" and "@?:" where perf annotate gave an offset or nothing. */
static bool lex_place(struct span *cursor, struct perfasm_line *parsed)
{
    struct span rest = *cursor;

    if (lex_literal(&rest, "@?:")) {
        parsed->place_type = PLACE_NONE;
    } else if (lex_address_end(&rest, &parsed->place)) {
        parsed->place_type = PLACE_OFFSET;
    } else {
        parsed->place_type = lex_char(&rest, '@') ? PLACE_OFFSET : PLACE_ADDRESS;
        if (!lex_code_address(&rest, &parsed->place))
            return false;
    }
    *cursor = span_trim(rest);
    return true;
}

static bool looks_like_entry(struct span text)
{
    return span_find(text, ", version ") || span_starts(text, "[0x") || span_ends(text, " bytes)");
}

/* A mark between a share and its address must not make the line a table's row. */
static bool has_address(struct span text)
{
    uint64_t address;

    while (lex_word(&text).size)
        if (lex_code_address(&text, &address))
            return true;
    return false;
}

static enum perfasm_line_kind classify_listed(struct span body, struct perfasm_line *parsed)
{
    lex_values(&body, parsed);
    parsed->rest = body;
    lex_gutter(&body);
    if (lex_place(&body, parsed) || lex_peek(body) == ';') {
        parsed->rest = body;
        /* Undisassembled code has its scopes on lines that repeat an address and its share. */
        return lex_peek(body) == ';' ? KIND_COMMENT : KIND_INSTRUCTION;
    }
    if (lex_keywords(&body, "<total for region")) {
        lex_blanks(&body);
        return lex_count(&body, &parsed->number) ? KIND_REGION_TOTAL : KIND_OTHER;
    }
    if (lex_keywords(&body, "<shares are of this symbol alone")) {
        lex_run(&body, ": ");
        if (!lex_count(&body, &parsed->number))
            parsed->number = UNKNOWN;
        return KIND_LOCAL;
    }
    if (parsed->value_count && !has_address(parsed->rest))
        return looks_like_entry(parsed->rest) ? KIND_ROW : KIND_SHARES;
    return body.size ? KIND_OTHER : KIND_GUTTER;
}

static enum perfasm_line_kind classify_heading(struct span body, struct perfasm_line *parsed)
{
    enum { FEWEST_DOTS = 12 };
    static const char *const tables[] = {
        [TABLE_REGIONS] = "[Hottest Regions]",
        [TABLE_METHODS] = "[Hottest Methods",
        [TABLE_SOURCES] = "[Distribution by",
    };
    const size_t dots = lex_run(&body, ".").size;

    if (body.size == 0)
        return dots >= FEWEST_DOTS ? KIND_DOTS : KIND_OTHER;
    for (parsed->number = 0; parsed->number < TABLE_COUNT; parsed->number++)
        if (lex_keywords(&body, tables[parsed->number]))
            return KIND_TABLE;
    if (lex_keywords(&body, "[Hottest Region") && lex_blanks(&body) &&
        lex_count(&body, &parsed->number))
        return KIND_REGION;
    return KIND_OTHER;
}

static enum perfasm_line_kind classify_head(struct span body, struct perfasm_line *parsed)
{
    static const struct {
        const char *words;
        enum perfasm_line_kind kind;
        enum unit unit;
    } openings[] = {
        {"# Benchmark:", KIND_BENCHMARK, 0},
        {"# Parameters:", KIND_PARAMETERS, 0},
        {"Secondary result", KIND_RESULT, 0},
        {"PrintAssembly processed:", KIND_ADDRESS_LINES, 0},
        {"Perf output processed (skipped", KIND_SKIPPED, 0},
        {"Column", KIND_COLUMN, 0},
        {"Hottest code regions (>", KIND_THRESHOLD, 0},
        {"WARNING: No hottest code region above the threshold (", KIND_THRESHOLD, 0},
        {"Event counts are percents", KIND_UNIT, UNIT_PERCENT},
        {"Unaltered event counts", KIND_UNIT, UNIT_COUNT},
        {"Event counts are normalized", KIND_UNIT, UNIT_PER_CALL},
    };

    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (!lex_keywords(&body, openings[i].words))
            continue;
        lex_blanks(&body);
        parsed->number = openings[i].unit;
        if (openings[i].kind == KIND_COLUMN &&
            (!lex_count(&body, &parsed->number) || !lex_char(&body, ':')))
            return KIND_OTHER;
        parsed->rest = span_trim(body);
        return openings[i].kind;
    }
    return KIND_OTHER;
}

int classify_perfasm(struct span body, void *context)
{
    struct perfasm_line *parsed = context;
    enum perfasm_line_kind kind = KIND_OTHER;

    parsed->value_count = parsed->blanks_after = 0;
    parsed->is_spaced = parsed->is_unplaced = false;
    if (span_starts(body, ".."))
        kind = classify_heading(body, parsed);
    else if (is_letter(lex_peek(body)) || lex_peek(body) == '#')
        kind = classify_head(body, parsed);
    kind = kind ? kind : classify_listed(body, parsed);
    if (kind || parsed->unit != UNIT_PERCENT || !is_digit(body.data[0]) || parsed->value_count)
        return (int)kind;
    parsed->unit = UNIT_COUNT;
    kind = classify_listed(body, parsed);
    parsed->unit = UNIT_PERCENT;
    return kind == KIND_INSTRUCTION || kind == KIND_REGION_TOTAL ? KIND_COUNTED : KIND_OTHER;
}

/* What HotSpot prints between instructions. */
static bool is_remark(struct span text)
{
    static const char *const openings[] = {"[Verified",  "[Entry",   "[Constant", "[Stub",
                                           "[Exception", "[Deopt",   "# ",        "--",
                                           "- - ",       "Decoding", "Compiled"};
    struct span rest = text;

    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_starts(text, openings[i]))
            return true;
    lex_gutter(&rest);
    return rest.size < text.size || span_find(text, " [0x");
}

/* Remarks are indented by the cells. The rest of a line is not, or is as far as its start. */
static enum continuation code_continues(const struct paste_line *line,
                                        const struct paste_line *next)
{
    const struct span text = line->body;

    if (span_ends(text, ":") || span_ends(text, ";") || span_ends(text, "; -") ||
        is_unclosed(text, '(', ')') || span_starts(next->body, "(line"))
        return is_remark(next->body) ? ENDS : GOES_ON;
    if (is_remark(next->body) || (next->indent >= NARROWEST_CELL && next->indent != line->indent))
        return ENDS;
    return span_find_byte(text, ';') || span_starts(next->body, "0x") || span_ends(text, ",") ||
                   span_find_byte(next->body, '%')
               ? GOES_ON
               : MAY_GO_ON;
}

/* Wrapping may fall in a wide gutter, or before the comment that has the target of Azul's jump. */
static bool is_other_half(const struct paste_line *line, const struct paste_line *next)
{
    struct span rest = line->body;

    if (line->kind == KIND_INSTRUCTION)
        return span_starts(next->body, "; 0x") && !span_find_byte(rest, ';');
    if (line->kind != KIND_SHARES ||
        (next->kind != KIND_INSTRUCTION && next->kind != KIND_GUTTER) ||
        (is_digit(lex_peek(next->body)) && !span_starts(next->body, "0x")))
        return false;
    lex_run(&rest, "0123456789.,% ");
    lex_gutter(&rest);
    return rest.size == 0;
}

enum continuation perfasm_continues(const struct paste_line *line, const struct paste_line *next,
                                    const struct wrap *wrap)
{
    if (next->body.size == 0 || !(wrap->is_long || span_ends(line->body, ":")))
        return ENDS;
    if (next->kind)
        return is_other_half(line, next) ? GOES_ON : ENDS;
    switch (line->kind) {
    case KIND_OTHER:
        return span_starts(line->body, "....[") && is_unclosed(line->body, '[', ']') ? GOES_ON
                                                                                     : ENDS;
    case KIND_TABLE:
        return is_unclosed(line->body, '[', ']') ? GOES_ON : ENDS;
    case KIND_RESULT:
        return span_ends(line->body, "\":") ? ENDS : GOES_ON;
    case KIND_BENCHMARK:
        return lex_peek(next->body) != '#' && !span_find_byte(next->body, ' ') ? GOES_ON : ENDS;
    case KIND_PARAMETERS:
        return is_unclosed(line->body, '(', ')') ? GOES_ON : ENDS;
    case KIND_SHARES:
    case KIND_ROW:
        return MAY_GO_ON;
    case KIND_INSTRUCTION:
    case KIND_COMMENT:
        return code_continues(line, next);
    default:
        return ENDS;
    }
}
