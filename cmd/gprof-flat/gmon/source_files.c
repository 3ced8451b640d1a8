#include "gprof-flat/gmon/source_files.h"

#include <elfutils/libdw.h>

static void search_range(const struct executable *executable, Dwarf_Die *unit, uint64_t low,
                         uint64_t high, struct span *files, struct arena *arena)
{
    const struct symbols *symbols = &executable->symbols;
    const uint64_t shift = executable->shift;

    for (size_t i = symbols_floor(symbols, low + shift);
         i < symbols->count && symbols->items[i].address < high + shift; i++) {
        const struct symbol *symbol = &symbols->items[i];
        Dwarf_Line *line = symbol->is_local && symbol->address >= low + shift
                               ? dwarf_getsrc_die(unit, symbol->address - shift)
                               : NULL;
        const char *path = line ? dwarf_linesrc(line, NULL, NULL) : NULL;

        if (path)
            files[i] = arena_copy(arena, base_name(span_of(path)));
    }
}

struct span *find_source_files(const struct executable *executable, struct arena *arena)
{
    struct span *files = ecalloc(executable->symbols.count + 1, sizeof *files);
    Dwarf *dwarf = dwarf_begin_elf(executable->file.elf, DWARF_C_READ, NULL);
    Dwarf_Die die;

    for (Dwarf_CU *unit = NULL; !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL);) {
        Dwarf_Addr base = 0, low = 0, high = 0;

        /* A range at 0 is code that the linker has dropped. */
        for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &low, &high)) > 0;)
            if (low || executable->code_start == executable->shift)
                search_range(executable, &die, low, high, files, arena);
    }
    dwarf_end(dwarf);
    return files;
}
