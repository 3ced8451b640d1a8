/* Named ranges of addresses, and which of them an address is in. */
#ifndef ELF_SYMBOLS_H
#define ELF_SYMBOLS_H

#include "collections/names.h"

struct symbol {
    const char *name; /* borrowed */
    uint64_t address, end;
    uint32_t link; /* for the owner to use */
    bool is_local, is_function;
};

static inline bool symbol_covers(const struct symbol *symbol, uint64_t address)
{
    return address >= symbol->address && address < symbol->end;
}

/* Starts zeroed; the owner frees `items`. */
struct symbols {
    struct symbol *items;
    size_t count, capacity;
};

void symbols_add(struct symbols *symbols, struct symbol symbol);

/* By address, then by rising rank, then as they were added. Looking up needs this. */
void symbols_sort(struct symbols *symbols, uint64_t (*rank)(const struct symbol *symbol));

/* The last symbol that starts at or below the address, or else the first. */
uint32_t symbols_floor(const struct symbols *symbols, uint64_t address);

/* That symbol if it covers the address, else NO_ID. */
uint32_t symbols_find(const struct symbols *symbols, uint64_t address);

#endif
