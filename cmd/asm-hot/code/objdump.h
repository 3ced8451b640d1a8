/* Running objdump on parts of an executable. */
#ifndef ASM_HOT_CODE_OBJDUMP_H
#define ASM_HOT_CODE_OBJDUMP_H

#include "asm-hot/code/block.h"
#include "elf/file.h"

/*
 * Adds a block for each of the ranges, which rise and do not overlap, in one run. A range's name
 * is what its scopes call the outermost frame.
 */
void objdump_ranges(const struct real_file *file, const struct elf_file *elf,
                    const struct symbol *ranges, size_t count, struct blocks *blocks);

#endif
