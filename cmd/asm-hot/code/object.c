#include "asm-hot/code/object.h"

#include "asm-hot/code/disassembly.h"
#include "base/diag.h"
#include "io/temporary.h"
#include "text/lex.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { NAMELESS_TAIL = 256, LISTING_BUFFER = 1 << 16 };

static struct symbol *add_symbol(struct object *object, uint64_t start, struct span name)
{
    RESERVE(object->symbols, object->symbol_capacity, object->symbol_count + 1);
    object->symbols[object->symbol_count] =
        (struct symbol){.start = start, .end = start, .name = names_add(&object->names, name)};
    return &object->symbols[object->symbol_count++];
}

static int compare_symbols(const void *first, const void *second)
{
    const struct symbol *a = first, *b = second;

    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return (a->name < b->name) - (a->name > b->name);
}

static void sort_symbols(struct object *object)
{
    if (object->symbol_count)
        qsort(object->symbols, object->symbol_count, sizeof *object->symbols, compare_symbols);
}

/* "ADDRESS g     F .text<TAB>SIZE  [VERSION] [.hidden] NAME" */
static void take_symbol(struct object *object, struct span line)
{
    struct span flags = lex_until(&line, '\t'), name = {0};
    uint64_t start, size;

    if (!lex_hex(&flags, &start) || !lex_hex(&line, &size) || size == 0 ||
        !(span_find(flags, "F ") || span_find(flags, " i ") || span_find(flags, " .text")))
        return;
    for (struct span word; (word = lex_word(&line)).size;)
        name = word;
    add_symbol(object, start, name)->end = start + size;
}

static bool lex_field(struct span *cursor, const char *words, uint64_t *value)
{
    return lex_keywords(cursor, words) && lex_blanks(cursor) && lex_address(cursor, value);
}

/* "LOAD off 0x0 vaddr 0x0 ...", and on the next line "filesz 0x628 ...". */
static void read_headers(struct object *object, struct input *in)
{
    struct segment segment;
    bool is_load = false;

    for (struct span line; input_line(in, &line);) {
        if (is_load && lex_field(&line, "filesz", &segment.size)) {
            RESERVE(object->segments, object->segment_capacity, object->segment_count + 1);
            object->segments[object->segment_count++] = segment;
        }
        is_load = lex_field(&line, "LOAD off", &segment.file_offset) &&
                  lex_field(&line, "vaddr", &segment.address);
        take_symbol(object, line);
    }
}

struct object *object_from_executable(struct handed_file file)
{
    struct object *object = ecalloc(1, sizeof *object);
    const char *const argv[] = {"objdump",        "--private-headers", "--syms",
                                "--dynamic-syms", file.path,           NULL};
    struct helper objdump;

    object->file = file;
    object->own_name = span_duplicate(base_name(span_of(file.name)));
    if (helper_start(&objdump, argv, &object->file)) {
        read_headers(object, objdump.child.output);
        sort_symbols(object);
        /* It fails for a static program, which has no dynamic symbols, after printing the rest. */
        if (helper_finish(&objdump, object->segment_count == 0) || object->segment_count)
            return object;
    }
    object_free(object);
    return NULL;
}

/* Returns how many bytes were written, and empties the buffer. */
static uint64_t flush_text(const struct object *object, struct buffer *text)
{
    const size_t size = text->size;

    temporary_write(object->file.descriptor, buffer_span(text));
    text->size = 0;
    return size;
}

/* `offset` is where the line will be in the temporary file. */
static void take_listing_line(struct object *object, struct span line, uint64_t offset)
{
    struct symbol *symbol =
        object->symbol_count ? &object->symbols[object->symbol_count - 1] : NULL;
    const char *format = symbol ? NULL : span_find(line, " file format ");
    struct span name, rest = line;
    uint64_t address;

    if (format && !object->own_name) {
        object->own_name = span_duplicate(base_name(lex_until(&rest, ':')));
    } else if (parse_symbol_line(line, &address, &name)) {
        add_symbol(object, address, name)->text_offset = offset + line.size;
    } else if (symbol && lex_listed_address(&rest, &address)) {
        symbol->end = address < symbol->end ? symbol->end : address + 1;
        symbol->text_size = offset + line.size - symbol->text_offset;
    }
}

/* The text waits in a temporary file until it is known which symbols are hot. */
struct object *object_from_listing(struct input *in)
{
    struct object *object = ecalloc(1, sizeof *object);
    struct buffer text = {0};
    uint64_t written = 0;

    object->is_listing = true;
    object->file = (struct handed_file){span_duplicate(span_of(in->name)), NULL, temporary_file()};
    for (struct span line; input_line(in, &line);) {
        line = span_trim_end(line);
        take_listing_line(object, line, written + text.size);
        put_span(&text, line);
        put_char(&text, '\n');
        if (text.size > LISTING_BUFFER)
            written += flush_text(object, &text);
    }
    flush_text(object, &text);
    buffer_free(&text);
    sort_symbols(object);
    if (!object->own_name)
        object->own_name = span_duplicate(base_name(span_of(in->name)));
    return object;
}

void object_free(struct object *object)
{
    handed_file_close(&object->file);
    free(object->own_name);
    free(object->symbols);
    free(object->segments);
    names_free(&object->names);
    blocks_free(&object->blocks);
    free(object);
}

const struct symbol *object_symbol_at(const struct object *object, uint64_t address)
{
    size_t low = 0, high = object->symbol_count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (object->symbols[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < object->symbols[low - 1].end ? &object->symbols[low - 1] : NULL;
}

static void load_text(const struct object *object, const struct symbol *symbol,
                      struct disassembly *disassembly)
{
    const size_t size = (size_t)symbol->text_size;
    char *bytes = emalloc(size);

    if (pread(object->file.descriptor, bytes, size, (off_t)symbol->text_offset) != (ssize_t)size)
        fatal("cannot read a temporary file: %s", strerror(errno));
    for (struct span text = {bytes, size}, line; lex_line(&text, &line);)
        disassembly_take(disassembly, line);
    free(bytes);
}

static void disassemble(const struct object *object, uint64_t start, uint64_t end,
                        struct disassembly *disassembly)
{
    char from[40], to[40];
    const char *const argv[] = {"objdump",
                                "--disassemble",
                                "--no-show-raw-insn",
                                "--demangle",
                                "--line-numbers",
                                "--inlines",
                                from,
                                to,
                                object->file.path,
                                NULL};
    struct helper objdump;

    snprintf(from, sizeof from, "--start-address=0x%" PRIx64, start);
    snprintf(to, sizeof to, "--stop-address=0x%" PRIx64, end);
    if (!helper_start(&objdump, argv, &object->file))
        return;
    for (struct span line; input_line(objdump.child.output, &line);)
        disassembly_take(disassembly, line);
    helper_finish(&objdump, true);
}

/* Without a symbol, a sampled address is the only place where an instruction surely starts. */
const struct block *object_code(struct object *object, uint64_t start, uint64_t end,
                                struct span name)
{
    const struct symbol *symbol = object_symbol_at(object, start);
    const struct block *known = symbol ? blocks_find(&object->blocks, start, end) : NULL;
    struct block block = {.is_native = true};
    struct disassembly disassembly = {.out = &block.text, .symbol = name};

    if (known && known->first == symbol->start)
        return known;
    if (symbol && object->is_listing)
        load_text(object, symbol, &disassembly);
    else if (!object->is_listing)
        disassemble(object, symbol ? symbol->start : start,
                    symbol && end < symbol->end ? symbol->end : end + NAMELESS_TAIL, &disassembly);
    disassembly_end(&disassembly);
    if (block_measure(&block))
        blocks_add(&object->blocks, &block);
    buffer_free(&block.text);
    return blocks_find(&object->blocks, start, end);
}
