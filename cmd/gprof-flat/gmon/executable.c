#include "gprof-flat/gmon/executable.h"

#include "base/diag.h"
#include "format/format.h"
#include "io/temporary.h"
#include "unpack/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct symbol_table {
    Elf_Data *symbols, *section_numbers;
    struct span strings;
    bool has_thumb_bits;
};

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

static bool refuse(const struct executable *executable, const char *reason)
{
    diag_error("%s: %s", executable->path, reason);
    return false;
}

static bool refuse_damaged(const struct executable *executable)
{
    const int error = elf_errno();

    diag_error("%s: the executable is damaged or cut off%s%s", executable->path, error ? ": " : "",
               error ? elf_errmsg(error) : "");
    return false;
}

/* libelf needs a file that it can map, so a compressed executable is copied to one. */
static bool open_descriptor(struct executable *executable)
{
    struct input *in = open_decoded(executable->path);

    if (!in)
        return false;
    if (in->is_plain_file) {
        input_discard(in);
        executable->descriptor = open(executable->path, O_RDONLY | O_CLOEXEC);
        return executable->descriptor >= 0 || refuse(executable, strerror(errno));
    }
    executable->descriptor = temporary_copy(in);

    const bool is_whole = !input_is_broken(in);

    input_close(in);
    return is_whole;
}

static bool find_start(struct executable *executable)
{
    uint64_t lowest = UINT64_MAX;
    size_t count;

    if (elf_getphdrnum(executable->elf, &count) != 0 || count > INT_MAX)
        return false;
    for (int i = 0; i < (int)count; i++) {
        GElf_Phdr segment;

        if (!gelf_getphdr(executable->elf, i, &segment))
            return false;
        if (segment.p_type == PT_LOAD && segment.p_vaddr < lowest)
            lowest = segment.p_vaddr;
    }
    if (lowest == UINT64_MAX)
        lowest = 0;
    if (!executable->has_load_address)
        executable->start = lowest;
    executable->shift = executable->start - lowest;
    return true;
}

static bool is_code(const GElf_Shdr *section)
{
    return section->sh_flags & SHF_EXECINSTR;
}

/* Empty if the file lacks the contents, as one that keeps only debugging information does. */
static struct span contents(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);

    return data && data->d_buf ? (struct span){data->d_buf, data->d_size} : (struct span){0};
}

static void add_code(struct executable *executable, Elf_Scn *section, const GElf_Shdr *header,
                     bool is_x86)
{
    const uint64_t start = header->sh_addr + executable->shift;

    if (start < executable->code_start)
        executable->code_start = start;
    if (start + header->sh_size > executable->code_end)
        executable->text_end = executable->code_end = start + header->sh_size;
    if (is_x86 && header->sh_size > executable->x86_code.size) {
        executable->x86_code = contents(section);
        executable->x86_code_start = start;
    }
}

static bool is_line_table(Elf *elf, const GElf_Shdr *section)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, section->sh_name) : NULL;

    return name && span_ends(span_of(name), "debug_line");
}

static bool read_sections(struct executable *executable, const GElf_Ehdr *file,
                          struct symbol_table *table)
{
    const bool is_x86 = file->e_machine == EM_X86_64 || file->e_machine == EM_386;

    executable->code_start = UINT64_MAX;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(executable->elf, section));) {
        GElf_Shdr header;

        if (!gelf_getshdr(section, &header))
            return false;
        executable->has_dwarf |= is_line_table(executable->elf, &header);
        if (is_code(&header)) {
            add_code(executable, section, &header, is_x86);
        } else if (header.sh_type == SHT_SYMTAB_SHNDX) {
            table->section_numbers = elf_getdata(section, NULL);
        } else if (header.sh_type == SHT_SYMTAB) {
            table->symbols = elf_getdata(section, NULL);
            table->strings = contents(elf_getscn(executable->elf, header.sh_link));
            if (!table->symbols || !table->strings.size || span_end(table->strings)[-1] != '\0')
                return false;
        }
    }
    /* libelf shows no sections at all when their table lies beyond the end of the file. */
    return file->e_shoff == 0 || elf_nextscn(executable->elf, NULL);
}

static bool is_candidate(enum symbol_rule rule, const GElf_Sym *entry, const GElf_Shdr *section)
{
    const int type = GELF_ST_TYPE(entry->st_info);

    if (type == STT_SECTION || type == STT_FILE)
        return false;
    if (rule == SYMBOLS_ALL)
        return is_code(section);
    if (type == STT_GNU_IFUNC)
        return false;
    return GELF_ST_BIND(entry->st_info) == STB_WEAK ? type != STT_OBJECT : is_code(section);
}

static void read_symbol(struct executable *executable, const struct symbol_table *table,
                        const GElf_Sym *entry, size_t section_number)
{
    const int type = GELF_ST_TYPE(entry->st_info);
    struct symbol symbol = {
        .name = table->strings.data + entry->st_name,
        .address = entry->st_value + executable->shift,
        .is_local = GELF_ST_BIND(entry->st_info) == STB_LOCAL,
        .is_function = type == STT_FUNC || type == STT_GNU_IFUNC,
    };
    GElf_Shdr section;

    executable->uses_libc |= span_starts(span_of(symbol.name), "__libc_start_main");
    if (entry->st_shndx != SHN_UNDEF && strcmp(symbol.name, "etext") == 0)
        executable->text_end = symbol.address;
    if (section_number == SHN_UNDEF ||
        !gelf_getshdr(elf_getscn(executable->elf, section_number), &section) ||
        !is_candidate(executable->symbols.rule, entry, &section))
        return;
    if (table->has_thumb_bits && symbol.is_function)
        symbol.address &= ~(uint64_t)1;
    symbol.end = is_code(&section) ? section.sh_addr + executable->shift + section.sh_size : 0;
    symbols_offer(&executable->symbols, symbol, span_end(table->strings));
}

static bool read_symbols(struct executable *executable, const struct symbol_table *table)
{
    const size_t entry_size = gelf_fsize(executable->elf, ELF_T_SYM, 1, EV_CURRENT);

    if (entry_size == 0 || table->symbols->d_size / entry_size > INT_MAX)
        return false;
    for (int i = 0; i < (int)(table->symbols->d_size / entry_size); i++) {
        GElf_Sym entry;
        Elf32_Word section = SHN_UNDEF;

        if (!gelf_getsymshndx(table->symbols, table->section_numbers, i, &entry, &section) ||
            entry.st_name >= table->strings.size)
            return false;
        if (entry.st_shndx != SHN_XINDEX)
            section = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : SHN_UNDEF;
        read_symbol(executable, table, &entry, section);
    }
    symbols_finish(&executable->symbols);
    return true;
}

bool executable_open(struct executable *executable, const char *path)
{
    struct symbol_table table = {0};
    GElf_Ehdr file;

    executable->path = path;
    executable->descriptor = -1;
    if (elf_version(EV_CURRENT) == EV_NONE)
        return refuse(executable, "the installed libelf is too old");
    if (!open_descriptor(executable))
        return false;
    executable->elf = elf_begin(executable->descriptor, ELF_C_READ_MMAP, NULL);
    if (elf_kind(executable->elf) != ELF_K_ELF || !gelf_getehdr(executable->elf, &file))
        return refuse_damaged(executable);
    if (file.e_type != ET_EXEC && file.e_type != ET_DYN)
        return refuse(executable, "this is an object or core file, not a linked executable");
    executable->machine = (struct machine){file.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4,
                                           file.e_ident[EI_DATA] == ELFDATA2MSB};
    table.has_thumb_bits = file.e_machine == EM_ARM;
    if (!find_start(executable) || !read_sections(executable, &file, &table) ||
        (table.symbols && !read_symbols(executable, &table)))
        return refuse_damaged(executable);
    return executable->symbols.count ||
           refuse(executable, "the executable is stripped of its symbols; give the unstripped "
                              "one, or its separate debug file");
}

void executable_close(struct executable *executable)
{
    symbols_free(&executable->symbols);
    elf_end(executable->elf);
    if (executable->path && executable->descriptor >= 0)
        close(executable->descriptor);
}
