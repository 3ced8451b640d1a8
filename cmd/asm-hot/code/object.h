/* Native code: an executable or library, read through objdump; or a listing that objdump made. */
#ifndef ASM_HOT_CODE_OBJECT_H
#define ASM_HOT_CODE_OBJECT_H

#include "asm-hot/code/block.h"
#include "asm-hot/code/helper.h"

struct symbol {
    uint64_t start, end;
    uint32_t name;        /* in the object's `names`, as the file spells it */
    uint64_t text_offset; /* in a listing: where its lines are */
    uint64_t text_size;
};

struct segment {
    uint64_t file_offset, address, size;
};

struct object {
    struct handed_file file; /* a listing's descriptor holds its symbols' text */
    bool is_listing;
    char *own_name;         /* the base name of the executable */
    struct symbol *symbols; /* sorted by their start */
    struct segment *segments;
    size_t symbol_count, segment_count, symbol_capacity, segment_capacity;
    struct names names;
    struct blocks blocks; /* what has been disassembled */
};

/* Takes over the file. NULL, after a message, if objdump fails. */
struct object *object_from_executable(struct handed_file file);

struct object *object_from_listing(struct input *in);

void object_free(struct object *object);

/* The symbol that covers the address, or NULL. */
const struct symbol *object_symbol_at(const struct object *object, uint64_t address);

/* The code from `start` to `end`, with all of its symbol, which scopes call `name`; or NULL. */
const struct block *object_code(struct object *object, uint64_t start, uint64_t end,
                                struct span name);

#endif
