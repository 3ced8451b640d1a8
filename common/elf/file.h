/* An executable or library, read through libelf. */
#ifndef ELF_FILE_H
#define ELF_FILE_H

#include "elf/symbols.h"
#include "io/files/temporary.h"

#include <gelf.h>

/* A part of the file that is loaded. */
struct segment {
    uint64_t file_offset, address, size;
};

struct elf_file {
    const char *name; /* borrowed */
    Elf *elf;
    GElf_Ehdr header;
    struct segment *segments;
    size_t segment_count;
    int descriptor;
};

/* Whether the path leads to a regular file that is an executable or library. Says nothing. */
bool is_linked_elf(const char *path);

/* False, after a message, unless it is linked and sound. Close it either way. */
bool elf_file_open(struct elf_file *file, const struct real_file *real);

/* Takes one that is all zeros too. */
void elf_file_close(struct elf_file *file);

/* Steps to the section after `*section`, or from NULL to the first. False after the last. */
bool elf_next_section(const struct elf_file *file, Elf_Scn **section, GElf_Shdr *header);

/* Empty if the file lacks the contents, as one that keeps only debugging information does. */
struct span elf_contents(Elf_Scn *section);

static inline bool elf_is_code(const GElf_Shdr *section)
{
    return section->sh_flags & SHF_EXECINSTR;
}

/* One entry of a symbol table. Its text lasts as long as the file is open. */
struct elf_symbol {
    struct symbol symbol; /* a function's address is without ARM's Thumb bit */
    int type, binding;    /* STT_ and STB_ */
    bool is_defined;
    const GElf_Shdr *section; /* NULL if it is in none */
    const char *strings_end;
};

/* For the table of type SHT_SYMTAB or SHT_DYNSYM, if any. False, after a message, if it is bad. */
bool elf_file_visit_symbols(const struct elf_file *file, GElf_Word table_type,
                            void (*visit)(const struct elf_symbol *entry, void *context),
                            void *context);

#endif
