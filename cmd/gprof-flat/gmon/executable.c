#include "gprof-flat/gmon/executable.h"

#include "base/diag.h"
#include "format/format.h"
#include "unpack/decode.h"

#include <sys/stat.h>
#include <unistd.h>

bool is_executable(const char *path)
{
    struct stat status;

    /* Looking into a pipe would take its bytes away from the reader. */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, R_OK) != 0)
        return false;

    struct input *in = open_decoded(path);
    const bool is_elf = in && format_elf.recognise(input_peek(in, SELFMAG));

    if (in)
        input_discard(in);
    return is_elf;
}

static void find_start(struct executable *executable)
{
    const struct elf_file *file = &executable->file;
    uint64_t lowest = file->segment_count ? UINT64_MAX : 0;

    for (size_t i = 0; i < file->segment_count; i++)
        if (file->segments[i].address < lowest)
            lowest = file->segments[i].address;
    if (!executable->has_load_address)
        executable->start = lowest;
    executable->shift = executable->start - lowest;
}

static void find_code(struct executable *executable)
{
    const GElf_Half machine = executable->file.header.e_machine;
    GElf_Shdr header;

    executable->code_start = UINT64_MAX;
    for (Elf_Scn *section = NULL; elf_next_section(&executable->file, &section, &header);) {
        const uint64_t start = header.sh_addr + executable->shift;

        if (!elf_is_code(&header))
            continue;
        if (start < executable->code_start)
            executable->code_start = start;
        if (start + header.sh_size > executable->code_end)
            executable->text_end = executable->code_end = start + header.sh_size;
        if ((machine == EM_X86_64 || machine == EM_386) &&
            header.sh_size > executable->x86_code.size) {
            executable->x86_code = elf_contents(section);
            executable->x86_code_start = start;
        }
    }
}

static void take_symbol(const struct elf_symbol *entry, void *context)
{
    struct executable *executable = context;
    const GElf_Shdr *section = entry->section;
    struct symbol symbol = entry->symbol;

    symbol.address += executable->shift;
    executable->uses_libc |= span_starts(span_of(symbol.name), "__libc_start_main");
    if (entry->is_defined && strcmp(symbol.name, "etext") == 0)
        executable->text_end = symbol.address;
    if (!symbol_is_wanted(executable->rule, entry) || (executable->drops_locals && symbol.is_local))
        return;
    symbol.end = elf_is_code(section) ? section->sh_addr + executable->shift + section->sh_size : 0;
    symbols_add(&executable->symbols, symbol);
}

static bool open_file(struct executable *executable)
{
    struct input *in = open_decoded(executable->path);

    if (!in)
        return false;
    executable->real = real_file_from_input(in);

    const bool is_whole = !input_is_broken(in);

    input_close(in);
    return is_whole && elf_file_open(&executable->file, &executable->real);
}

bool executable_open(struct executable *executable, const char *path)
{
    const unsigned char *identity = executable->file.header.e_ident;

    executable->path = path;
    if (!open_file(executable))
        return false;
    executable->machine = (struct machine){identity[EI_CLASS] == ELFCLASS64 ? 8 : 4,
                                           identity[EI_DATA] == ELFDATA2MSB};
    find_start(executable);
    find_code(executable);
    if (!elf_file_visit_symbols(&executable->file, SHT_SYMTAB, take_symbol, executable))
        return false;
    symbols_settle(&executable->symbols, executable->rule);
    if (!executable->symbols.count)
        diag_error("%s: the executable is stripped of its symbols; give the unstripped one, or "
                   "its separate debug file",
                   path);
    return executable->symbols.count != 0;
}

void executable_close(struct executable *executable)
{
    free(executable->symbols.items);
    elf_file_close(&executable->file);
    real_file_close(&executable->real);
}
