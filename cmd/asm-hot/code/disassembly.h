/* Turns objdump's lines into HotSpot's, with what -l and --inlines say as scope comments. */
#ifndef ASM_HOT_CODE_DISASSEMBLY_H
#define ASM_HOT_CODE_DISASSEMBLY_H

#include "base/buffer.h"

#include <stdint.h>

/* Starts zeroed, but for the first two members. */
struct disassembly {
    struct buffer *out;
    struct span symbol;     /* what to call the outermost frame */
    struct buffer function; /* the innermost */
    int64_t line;           /* 0 if unknown */
    struct buffer callers;  /* of the next instruction, as frames */
    size_t outermost;       /* where the last of those starts */
    int64_t outermost_line;
    struct buffer scope, next_scope;
};

/* "0000000000001159 <f>:" */
bool parse_symbol_line(struct span line, uint64_t *address, struct span *name);

/* Takes "  11b0:" and the blanks after it. */
bool lex_listed_address(struct span *cursor, uint64_t *address);

void disassembly_take(struct disassembly *disassembly, struct span line);

/* Writes the last scope and frees the rest. */
void disassembly_end(struct disassembly *disassembly);

#endif
