/*
 * objdump takes one range of addresses, and is slow both to start and to find lines. But it skips
 * zeros, so for several ranges it is given a copy of the file without the code between them.
 */
#include "asm-hot/code/disassembly.h"

#include "io/process.h"

#include <inttypes.h>
#include <unistd.h>

/* Where the addresses lie in the file; empty unless one section of code has them all. */
static struct span find_code(const struct elf_file *elf, struct span image, uint64_t start,
                             uint64_t end)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; elf_next_section(elf, &section, &header);)
        if (elf_is_code(&header) && header.sh_addr <= start &&
            end - header.sh_addr <= header.sh_size && header.sh_offset < image.size &&
            header.sh_size < image.size - header.sh_offset)
            return span_take(span_drop(image, header.sh_offset + (start - header.sh_addr)),
                             end - start);
    return (struct span){0};
}

static int copy_without_gaps(const struct elf_file *elf, const struct symbol *ranges, size_t count)
{
    const int copy = temporary_file();
    struct span image = {0};

    image.data = elf_rawfile(elf->elf, &image.size);

    const char *next = image.data;

    for (size_t i = 1; i < count; i++) {
        const struct span gap = find_code(elf, image, ranges[i - 1].end, ranges[i].address);

        if (gap.size && gap.data >= next) {
            temporary_write(copy, span_between(next, gap.data));
            lseek(copy, (off_t)gap.size, SEEK_CUR);
            next = span_end(gap);
        }
    }
    temporary_write(copy, span_between(next, span_end(image)));
    return copy;
}

/* Such a file names another beside it, which objdump would not find from a copy. */
static bool has_debug_link(const struct elf_file *elf)
{
    size_t names = 0;
    GElf_Shdr header;

    elf_getshdrstrndx(elf->elf, &names);
    for (Elf_Scn *section = NULL; elf_next_section(elf, &section, &header);) {
        const char *name = elf_strptr(elf->elf, names, header.sh_name);

        if (name && strcmp(name, ".gnu_debuglink") == 0)
            return true;
    }
    return false;
}

static void read_ranges(struct input *in, const struct symbol *ranges, size_t count,
                        struct blocks *blocks)
{
    struct disassembly disassembly = {0};
    const struct symbol *range = ranges;

    for (struct span line; input_line(in, &line);) {
        struct span rest = line;
        uint64_t address;

        if (lex_listed_address(&rest, &address)) {
            for (; range < ranges + count && address >= range->end; range++)
                disassembly_end_block(&disassembly, blocks);
            disassembly.symbol = span_of(range < ranges + count ? range->name : "");
            disassembly.is_skipping = range == ranges + count || address < range->address;
        }
        disassembly_take(&disassembly, line);
    }
    disassembly_end_block(&disassembly, blocks);
    disassembly_free(&disassembly);
}

void objdump_ranges(const struct real_file *file, const struct elf_file *elf,
                    const struct symbol *ranges, size_t count, struct blocks *blocks)
{
    const bool is_copied = count > 1 && !has_debug_link(elf);
    const struct real_file copy = {.descriptor =
                                       is_copied ? copy_without_gaps(elf, ranges, count) : -1};
    struct words words = {0};
    struct process objdump;

    words_add(&words, "objdump");
    words_add(&words, "--disassemble");
    words_add(&words, "--no-show-raw-insn");
    words_add(&words, "--demangle");
    words_add(&words, "--line-numbers");
    words_add(&words, "--inlines");
    words_add(&words, "--start-address=0x%" PRIx64, ranges[0].address);
    words_add(&words, "--stop-address=0x%" PRIx64, ranges[count - 1].end);
    words_add(&words, "%s", is_copied ? "/dev/stdin" : file->path);
    if (process_start(&objdump, PROCESS_FOREIGN, file->name, words.items,
                      real_file_rewind(is_copied ? &copy : file))) {
        read_ranges(objdump.output, ranges, count, blocks);
        process_finish(&objdump);
    }
    if (is_copied)
        close(copy.descriptor);
    words_free(&words);
}
