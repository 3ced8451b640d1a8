/* Which of an executable's symbols count as functions, and the addresses that each one covers. */
#ifndef GPROF_FLAT_GMON_SYMBOLS_H
#define GPROF_FLAT_GMON_SYMBOLS_H

#include "collections/names.h"

enum symbol_rule {
    SYMBOLS_ALL,   /* every function, and nothing is credited beyond the end of its section */
    SYMBOLS_GPROF, /* gprof's choice: a symbol that it drops is part of the one before it */
};

struct symbol {
    const char *name;      /* borrowed from the executable */
    uint64_t address, end; /* until symbols_finish, `end` is the section's */
    uint32_t function;     /* the nearest one at or below it that is no mere label, or NO_ID */
    bool is_local, is_function;
};

static inline bool symbol_covers(const struct symbol *symbol, uint64_t address)
{
    return address >= symbol->address && address < symbol->end;
}

/* Starts zeroed, but for the rule. */
struct symbols {
    enum symbol_rule rule;
    struct symbol *items; /* by address, once finished */
    size_t count, capacity;
};

/* For a symbol in code, or a weak one. `table_end` is the end of the strings that hold its name. */
void symbols_offer(struct symbols *symbols, struct symbol symbol, const char *table_end);

/* Sorts, and leaves one symbol for each address. */
void symbols_finish(struct symbols *symbols);

/* The last symbol that starts at or below the address, or else the first. There must be one. */
uint32_t symbols_floor(const struct symbols *symbols, uint64_t address);

/* The symbol that covers the address, or NO_ID. */
uint32_t symbols_find(const struct symbols *symbols, uint64_t address);

/* Whether it is the profiler's own code, whose time is not the program's. */
bool symbol_is_overhead(const struct symbol *symbol);

void symbols_free(struct symbols *symbols);

#endif
