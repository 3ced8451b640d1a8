#include "asm-hot/instruction.h"

#include "text/lex.h"

#define HEX_DIGITS "0123456789abcdef"

void put_single_spaced(struct buffer *out, struct span text)
{
    put_span(out, lex_word(&text));
    for (struct span word; (word = lex_word(&text)).size;) {
        put_char(out, ' ');
        put_span(out, word);
    }
}

bool lex_code_address(struct span *cursor, uint64_t *address)
{
    struct span rest = *cursor;

    lex_blanks(&rest);
    if (!lex_address(&rest, address) || !lex_char(&rest, ':'))
        return false;
    *cursor = rest;
    return true;
}

bool lex_short_address(struct span *cursor, uint64_t *end)
{
    struct span rest = *cursor;

    if (lex_literal(&rest, "0x"))
        lex_run(&rest, HEX_DIGITS);
    if (!(lex_run(&rest, ".*_").size || lex_literal(&rest, "\u2026")) || !lex_hex(&rest, end))
        return false;
    *cursor = rest;
    return true;
}

/* A semicolon between angle brackets belongs to a Rust name; "#8" is an ARM operand. */
static size_t comment_start(struct span text)
{
    size_t depth = 0;

    for (size_t i = 0; i < text.size; i++) {
        const char byte = text.data[i];

        depth += byte == '<';
        depth -= byte == '>' && depth;
        if (byte == ';' && depth == 0)
            return i;
        if ((byte == '#' || byte == '/') && i && is_blank(text.data[i - 1])) {
            const struct span rest = span_drop(text, i);

            if (span_starts(rest, "# ") || span_starts(rest, "//"))
                return i;
        }
    }
    return text.size;
}

static bool is_hex_of_size(struct span word, size_t size)
{
    return word.size == size && lex_run(&word, HEX_DIGITS).size == size;
}

/* Some mnemonics are hex numbers too. */
static bool is_opcode(struct span word, struct span rest, bool is_first)
{
    if (is_first && is_one_of(word, "db dc dd"))
        return is_hex_of_size(lex_word(&rest), 2);
    return is_hex_of_size(word, 2) || is_hex_of_size(word, 8) || span_is(word, "|") ||
           (is_hex_of_size(word, 4) && !span_is(word, "fadd"));
}

struct instruction_text instruction_split(struct span text)
{
    const struct span code = span_trim(lex_take(&text, comment_start(text)));
    struct span rest = code;

    for (struct span after = rest, word; (word = lex_word(&after)).size; rest = after)
        if (!is_opcode(word, after, rest.size == code.size))
            return (struct instruction_text){span_trim(rest), span_trim(text), false};
    return (struct instruction_text){code, span_trim(text), code.size != 0};
}

bool names_dead_end(struct span text)
{
    static const char *const names[] = {
        "UncommonTrap",
        "uncommon_trap",
        "__stack_chk_fail",
        "__assert_fail",
        "__cxa_throw",
        "_Unwind_Resume",
        "::__throw_",
        "::panicking::",
        "<abort",
        "<exit@",
        NULL,
    };

    for (const char *const *name = names; *name; name++)
        if (span_find(text, *name))
            return true;
    return false;
}

static bool is_conditional_jump(struct span mnemonic)
{
    if (span_starts(mnemonic, "j"))
        return !is_one_of(mnemonic, "jal jalr");
    return span_starts(mnemonic, "b.") ||
           is_one_of(lex_until(&mnemonic, '.'),
                     "cbz cbnz tbz tbnz loop loope loopne beq bne blt ble bgt bge bhi bls bcc bcs "
                     "bmi bpl bltu bgeu beqz bnez blez bgez bltz bgtz bdnz");
}

/* The last operand: 0x11c0, 11c0h, or 11c0 <f+0x10>. Azul's is an offset, and a comment has it. */
static bool find_target(struct span operands, struct span comment, uint64_t *target)
{
    const char *symbol = span_find(operands, " <");
    struct span last = {0};

    if (symbol)
        operands = span_between(operands.data, symbol);
    for (struct span word; (word = lex_word(&operands)).size;)
        while (word.size)
            last = lex_until(&word, ',');
    if ((lex_peek(last) != '*' && lex_short_address(&last, target)) || lex_address(&last, target))
        return last.size == 0;
    if (lex_peek(last) != '*' && lex_keywords(&comment, ";") && lex_blanks(&comment) &&
        lex_address(&comment, target))
        return true;
    return lex_hex(&last, target) && (last.size == 0 || span_is(last, "h"));
}

struct control_flow instruction_flow(const struct instruction_text *text)
{
    struct span operands = text->code, mnemonic = lex_word(&operands);
    struct control_flow flow = {.falls_through = true};

    while (is_one_of(mnemonic, "bnd notrack rep repz cs ds"))
        mnemonic = lex_word(&operands);
    if (span_starts(mnemonic, "ret") || is_one_of(mnemonic, "hlt ud2 int3 brk udf")) {
        flow.falls_through = false;
    } else if (span_starts(mnemonic, "call") || span_is(mnemonic, "bl")) {
        flow.falls_through = !names_dead_end(operands) && !names_dead_end(text->comment);
    } else {
        flow.falls_through = !is_one_of(mnemonic, "jmp jmpq jmpl b b.n b.w br j jr");
        if (!flow.falls_through || is_conditional_jump(mnemonic))
            flow.has_target = find_target(operands, text->comment, &flow.target);
    }
    return flow;
}
