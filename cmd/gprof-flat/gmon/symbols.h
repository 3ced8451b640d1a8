/*
 * Which of an executable's symbols count as functions, and the addresses that each one covers. A
 * symbol's link is the nearest one at or below it that is no mere label, or NO_ID.
 */
#ifndef GPROF_FLAT_GMON_SYMBOLS_H
#define GPROF_FLAT_GMON_SYMBOLS_H

#include "elf/file.h"

enum symbol_rule {
    SYMBOLS_ALL,   /* every function, and nothing is credited beyond the end of its section */
    SYMBOLS_GPROF, /* gprof's choice: a symbol that it drops is part of the one before it */
};

bool symbol_is_wanted(enum symbol_rule rule, const struct elf_symbol *entry);

/* Takes symbols that end where their section does. Sorts, and leaves one for each address. */
void symbols_settle(struct symbols *symbols, enum symbol_rule rule);

/* Whether it is the profiler's own code, whose time is not the program's. */
bool symbol_is_overhead(const struct symbol *symbol);

#endif
