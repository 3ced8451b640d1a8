/* Runs objdump, and turns its lines into HotSpot's, with what -l and --inlines say as scopes. */
#ifndef ASM_HOT_CODE_DISASSEMBLY_H
#define ASM_HOT_CODE_DISASSEMBLY_H

#include "asm-hot/code/block.h"
#include "elf/file.h"

/* Starts zeroed. */
struct disassembly {
    /* The caller sets these two, and may change them between lines. */
    struct span symbol; /* what to call the outermost frame */
    bool is_skipping;   /* instructions are not wanted */

    struct buffer text;     /* of the block so far */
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

/* Adds the instructions so far, if any, as a block. */
void disassembly_end_block(struct disassembly *disassembly, struct blocks *blocks);

void disassembly_free(struct disassembly *disassembly);

/*
 * Adds a block for each of the ranges, which rise and do not overlap, in one run of objdump. A
 * range's name is what its scopes call the outermost frame.
 */
void objdump_ranges(const struct real_file *file, const struct elf_file *elf,
                    const struct symbol *ranges, size_t count, struct blocks *blocks);

#endif
