#include "elf/file.h"

#include "base/diag.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(const struct elf_file *file, const char *reason)
{
    diag_error("%s: %s", file->name, reason);
    return false;
}

static bool refuse_damaged(const struct elf_file *file)
{
    const int error = elf_errno();

    diag_error("%s: the executable is damaged or cut off%s%s", file->name, error ? ": " : "",
               error ? elf_errmsg(error) : "");
    return false;
}

static bool read_segments(struct elf_file *file)
{
    size_t count, capacity = 0;

    if (elf_getphdrnum(file->elf, &count) != 0 || count > INT_MAX)
        return false;
    for (int i = 0; i < (int)count; i++) {
        GElf_Phdr segment;

        if (!gelf_getphdr(file->elf, i, &segment))
            return false;
        if (segment.p_type != PT_LOAD)
            continue;
        RESERVE(file->segments, capacity, file->segment_count + 1);
        file->segments[file->segment_count++] =
            (struct segment){segment.p_offset, segment.p_vaddr, segment.p_filesz};
    }
    return true;
}

static bool read_header(struct elf_file *file)
{
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->descriptor, ELF_C_READ_MMAP, NULL);
    return elf_kind(file->elf) == ELF_K_ELF && gelf_getehdr(file->elf, &file->header);
}

static bool is_linked(const struct elf_file *file)
{
    return file->header.e_type == ET_EXEC || file->header.e_type == ET_DYN;
}

bool is_linked_elf(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;

    struct elf_file file = {path, .descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    const bool is_found = read_header(&file) && is_linked(&file);

    elf_file_close(&file);
    return is_found;
}

bool elf_file_open(struct elf_file *file, const struct real_file *real)
{
    Elf_Scn *first = NULL;
    GElf_Shdr header;

    *file = (struct elf_file){.name = real->name};
    file->descriptor = real->descriptor < 0 ? open(real->path, O_RDONLY | O_CLOEXEC)
                                            : fcntl(real->descriptor, F_DUPFD_CLOEXEC, 0);
    if (file->descriptor < 0)
        return refuse(file, strerror(errno));
    if (!read_header(file))
        return refuse_damaged(file);
    if (!is_linked(file))
        return refuse(file, "this is an object or core file, not a linked executable");
    /* libelf shows no sections at all when their table lies beyond the end of the file. */
    if (!read_segments(file) || (file->header.e_shoff && !elf_next_section(file, &first, &header)))
        return refuse_damaged(file);
    return true;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    free(file->segments);
    if (file->name && file->descriptor >= 0)
        close(file->descriptor);
}

struct span elf_contents(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);

    return data && data->d_buf ? (struct span){data->d_buf, data->d_size} : (struct span){0};
}

bool elf_next_section(const struct elf_file *file, Elf_Scn **section, GElf_Shdr *header)
{
    *section = elf_nextscn(file->elf, *section);
    return *section && gelf_getshdr(*section, header);
}

static Elf_Scn *find_section(const struct elf_file *file, GElf_Word type, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; elf_next_section(file, &section, header);)
        if (header->sh_type == type)
            return section;
    return NULL;
}

static struct elf_symbol describe(const struct elf_file *file, const GElf_Sym *entry,
                                  struct span strings)
{
    const int type = GELF_ST_TYPE(entry->st_info), binding = GELF_ST_BIND(entry->st_info);
    struct symbol symbol = {strings.data + entry->st_name, entry->st_value,
                            .is_local = binding == STB_LOCAL,
                            .is_function = type == STT_FUNC || type == STT_GNU_IFUNC};

    if (file->header.e_machine == EM_ARM && symbol.is_function)
        symbol.address &= ~(uint64_t)1;
    symbol.end = symbol.address + entry->st_size;
    return (struct elf_symbol){symbol, type, binding, entry->st_shndx != SHN_UNDEF,
                               .strings_end = span_end(strings)};
}

bool elf_file_visit_symbols(const struct elf_file *file, GElf_Word table_type,
                            void (*visit)(const struct elf_symbol *entry, void *context),
                            void *context)
{
    GElf_Shdr header;
    Elf_Data *large_numbers = elf_getdata(find_section(file, SHT_SYMTAB_SHNDX, &header), NULL);
    Elf_Scn *table = find_section(file, table_type, &header);

    if (!table)
        return true;

    Elf_Data *entries = elf_getdata(table, NULL);
    const struct span strings = elf_contents(elf_getscn(file->elf, header.sh_link));
    const size_t size = gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);

    if (!entries || !strings.size || span_end(strings)[-1] || entries->d_size / size > INT_MAX)
        return refuse_damaged(file);
    for (int i = 0; i < (int)(entries->d_size / size); i++) {
        GElf_Sym entry;
        Elf32_Word section = SHN_UNDEF;

        if (!gelf_getsymshndx(entries, table_type == SHT_SYMTAB ? large_numbers : NULL, i, &entry,
                              &section) ||
            entry.st_name >= strings.size)
            return refuse_damaged(file);

        struct elf_symbol found = describe(file, &entry, strings);

        if (entry.st_shndx != SHN_XINDEX)
            section = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : SHN_UNDEF;
        if (section != SHN_UNDEF)
            found.section = gelf_getshdr(elf_getscn(file->elf, section), &header);
        visit(&found, context);
    }
    return true;
}
