#include "asm-hot/code/disassembly.h"

#include "asm-hot/instruction.h"
#include "text/demangle.h"
#include "text/lex.h"
#include "text/number.h"
#include "text/suffix.h"

bool parse_symbol_line(struct span line, uint64_t *address, struct span *name)
{
    if (!lex_hex(&line, address) || !lex_literal(&line, " <") || !cut_literal(&line, ">:"))
        return false;
    *name = line;
    return true;
}

bool lex_listed_address(struct span *cursor, uint64_t *address)
{
    struct span rest = *cursor;

    lex_blanks(&rest);
    if (!lex_hex(&rest, address) || !lex_char(&rest, ':') || !lex_blanks(&rest))
        return false;
    *cursor = rest;
    return true;
}

static void put_frame(struct buffer *out, struct span name, int64_t line)
{
    put_string(out, "; - ");
    put_demangled(out, name);
    put_string(out, " (line ");
    put_integer(out, line ? line : -1, 0);
    put_string(out, ")\n");
}

/* "path:12", perhaps with a remark in parentheses, which is left in `rest`. */
static bool parse_position(struct span text, int64_t *line, struct span *rest)
{
    for (lex_until(&text, ':'); text.size; lex_until(&text, ':')) {
        *rest = text;
        if (lex_count(rest, line) && (rest->size == 0 || lex_literal(rest, " (")))
            return true;
    }
    return false;
}

static void take_position(struct disassembly *disassembly, struct span line)
{
    const bool is_caller = lex_literal(&line, "inlined by ");
    struct span name;
    int64_t number;

    if (!parse_position(line, &number, &name))
        return;
    if (!is_caller) {
        disassembly->line = number;
        return;
    }
    disassembly->outermost = disassembly->callers.size;
    disassembly->outermost_line = number;
    cut_literal(&name, ")");
    put_frame(&disassembly->callers, name, number);
}

/* As HotSpot does, the scope is written once, at the end of its run of instructions. */
static void change_scope(struct disassembly *disassembly)
{
    struct buffer *next = &disassembly->next_scope;
    const bool is_inlined = disassembly->callers.size != 0;

    next->size = 0;
    if (is_inlined) {
        put_frame(next, buffer_span(&disassembly->function), disassembly->line);
        put_span(next, span_take(buffer_span(&disassembly->callers), disassembly->outermost));
    }
    if (is_inlined || disassembly->line)
        put_frame(next, disassembly->symbol,
                  is_inlined ? disassembly->outermost_line : disassembly->line);
    if (!span_equal(buffer_span(next), buffer_span(&disassembly->scope))) {
        put_span(&disassembly->text, buffer_span(&disassembly->scope));
        buffer_set(&disassembly->scope, buffer_span(next));
    }
}

/* What --visualize-jumps draws before an instruction, perhaps in colour. */
static struct span without_arrows(struct span text)
{
    while (lex_run(&text, " \t|/\\,'->+X").size || lex_peek(text) == '\033')
        if (lex_peek(text) == '\033')
            lex_until(&text, 'm');
    return text;
}

static void take_instruction(struct disassembly *disassembly, uint64_t address, struct span rest)
{
    const struct instruction_text text = instruction_split(without_arrows(rest));

    /* Bytes alone are the rest of a long instruction. */
    if (text.is_bytes || text.code.size == 0)
        return;
    change_scope(disassembly);
    put_address(&disassembly->text, address);
    put_string(&disassembly->text, ": ");
    put_span(&disassembly->text, span_between(text.code.data, span_end(rest)));
    put_char(&disassembly->text, '\n');
}

void disassembly_take(struct disassembly *disassembly, struct span line)
{
    struct span name;
    uint64_t address;

    if (lex_listed_address(&line, &address)) {
        if (!disassembly->is_skipping)
            take_instruction(disassembly, address, line);
        disassembly->callers.size = 0;
    } else if (is_blank(lex_peek(line)) || parse_symbol_line(line, &address, &name)) {
        return;
    } else if (cut_literal(&line, "():") || cut_literal(&line, ":")) {
        buffer_set(&disassembly->function, line);
        disassembly->line = 0;
    } else {
        take_position(disassembly, line);
    }
}

void disassembly_end_block(struct disassembly *disassembly, struct blocks *blocks)
{
    put_span(&disassembly->text, buffer_span(&disassembly->scope));

    struct block block = {.text = disassembly->text, .is_native = true};

    if (block_measure(&block))
        blocks_add(blocks, &block);
    buffer_free(&block.text);
    disassembly->text = (struct buffer){0};
    disassembly->scope.size = 0;
}

void disassembly_free(struct disassembly *disassembly)
{
    buffer_free(&disassembly->text);
    buffer_free(&disassembly->function);
    buffer_free(&disassembly->callers);
    buffer_free(&disassembly->scope);
    buffer_free(&disassembly->next_scope);
}
