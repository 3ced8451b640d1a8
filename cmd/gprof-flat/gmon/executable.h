/* The profiled program, read through libelf. All addresses here are those it had when it ran. */
#ifndef GPROF_FLAT_GMON_EXECUTABLE_H
#define GPROF_FLAT_GMON_EXECUTABLE_H

#include "gprof-flat/gmon/symbols.h"
#include "io/input.h"

/* How the profiled machine stores numbers, which a gmon.out does not say. */
struct machine {
    size_t word_size;
    bool is_big_endian;
};

struct executable {
    /* The caller sets these; the rest starts zeroed. */
    enum symbol_rule rule;
    bool drops_locals, has_load_address;
    uint64_t start; /* where its first segment is loaded */

    const char *path;
    struct symbols symbols; /* never empty */
    struct machine machine;
    bool uses_libc;
    uint64_t shift; /* what loading added to the addresses in the file */
    uint64_t code_start, code_end;
    uint64_t text_end;    /* the symbol etext if there is one, else code_end */
    struct span x86_code; /* the largest section of code; empty for other processors */
    uint64_t x86_code_start;

    struct real_file real;
    struct elf_file file;
};

/* Whether `path` is a file that holds an ELF image, compressed or not. */
bool is_executable(const char *path);

/* Borrows the path. Reports a failure and returns false; close the executable either way. */
bool executable_open(struct executable *executable, const char *path);
void executable_close(struct executable *executable);

#endif
