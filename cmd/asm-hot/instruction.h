/* The text of one instruction, in any disassembler's syntax: its parts, and where control goes. */
#ifndef ASM_HOT_INSTRUCTION_H
#define ASM_HOT_INSTRUCTION_H

#include "base/buffer.h"

#include <stdint.h>

struct instruction_text {
    struct span code;    /* without opcode bytes, unless there is nothing else */
    struct span comment; /* from its ; or # or // on */
    bool is_bytes;       /* machine code that nobody disassembled */
};

struct control_flow {
    bool falls_through, has_target;
    uint64_t target;
};

/* Skips blanks and takes "0xADDRESS:". */
bool lex_code_address(struct span *cursor, uint64_t *address);

/* Takes an address whose middle was left out, as in "0x...b40", and gives its last digits. */
bool lex_short_address(struct span *cursor, uint64_t *end);

/* `text` is what follows the address. */
struct instruction_text instruction_split(struct span text);

struct control_flow instruction_flow(const struct instruction_text *text);

/* Whether a call's operand or comment names something that never returns. */
bool names_dead_end(struct span text);

/* The words of `text`, separated by single spaces. */
void put_single_spaced(struct buffer *out, struct span text);

#endif
