/* Native code: an executable or library, or objdump's listing of one. */
#ifndef ASM_HOT_CODE_OBJECT_H
#define ASM_HOT_CODE_OBJECT_H

#include "asm-hot/code/block.h"
#include "elf/file.h"

/* Where a symbol's lines are in a listing's text. */
struct text_extent {
    uint64_t offset, size;
};

struct object {
    struct real_file file; /* a listing's descriptor holds its symbols' text */
    bool is_listing;
    char *own_name;            /* the base name of the executable */
    struct elf_file elf;       /* all zeros for a listing */
    struct symbols symbols;    /* named as the file spells them */
    struct arena names;        /* of a listing's symbols */
    struct text_extent *texts; /* likewise; by a symbol's link */
    size_t text_capacity;
    struct symbols hot;   /* likely to be asked for; they rise, and are named as scopes call them */
    struct blocks blocks; /* what has been disassembled */
};

/* Takes over the file. NULL, after a message, if it cannot be read. */
struct object *object_from_executable(struct real_file file);

struct object *object_from_listing(struct input *in);

void object_free(struct object *object);

/* The symbol that covers the address, or NULL. */
const struct symbol *object_symbol_at(const struct object *object, uint64_t address);

/* The code from `start` to `end`, with all of its symbol, which scopes call `name`; or NULL. */
const struct block *object_code(struct object *object, uint64_t start, uint64_t end,
                                const char *name);

#endif
