#include "asm-hot/code/object.h"

#include "asm-hot/code/disassembly.h"
#include "base/diag.h"
#include "text/lex.h"

#include <errno.h>
#include <unistd.h>

enum { NAMELESS_TAIL = 256, LISTING_BUFFER = 1 << 16 };

/* For so few, starting objdump for each is cheaper than copying what may be gigabytes. */
enum { FEW_SYMBOLS = 10 };

/* Of those that start at one address, the longest is found. */
static uint64_t rank_by_end(const struct symbol *symbol)
{
    return symbol->end;
}

/* And of its names, the first. */
static void sort_symbols(struct symbols *symbols)
{
    for (size_t i = 0; i < symbols->count / 2; i++) {
        const struct symbol moved = symbols->items[i];

        symbols->items[i] = symbols->items[symbols->count - 1 - i];
        symbols->items[symbols->count - 1 - i] = moved;
    }
    symbols_sort(symbols, rank_by_end);
}

static void take_symbol(const struct elf_symbol *entry, void *symbols)
{
    if (entry->section && entry->symbol.end > entry->symbol.address &&
        (entry->symbol.is_function || elf_is_code(entry->section)))
        symbols_add(symbols, entry->symbol);
}

struct object *object_from_executable(struct real_file file)
{
    struct object *object = ecalloc(1, sizeof *object);

    object->file = file;
    object->own_name = span_duplicate(base_name(span_of(file.name)));
    if (elf_file_open(&object->elf, &object->file) &&
        elf_file_visit_symbols(&object->elf, SHT_SYMTAB, take_symbol, &object->symbols) &&
        elf_file_visit_symbols(&object->elf, SHT_DYNSYM, take_symbol, &object->symbols)) {
        sort_symbols(&object->symbols);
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
    const uint32_t count = (uint32_t)object->symbols.count;
    struct symbol *symbol = count ? &object->symbols.items[count - 1] : NULL;
    const char *format = symbol ? NULL : span_find(line, " file format ");
    struct span name, rest = line;
    uint64_t address;

    if (format && !object->own_name) {
        object->own_name = span_duplicate(base_name(lex_until(&rest, ':')));
    } else if (parse_symbol_line(line, &address, &name)) {
        symbols_add(&object->symbols, (struct symbol){arena_copy(&object->names, name).data,
                                                      address, address, .link = count});
        RESERVE(object->texts, object->text_capacity, count + 1U);
        object->texts[count] = (struct text_extent){offset + line.size, 0};
    } else if (symbol && lex_listed_address(&rest, &address)) {
        symbol->end = address < symbol->end ? symbol->end : address + 1;
        object->texts[symbol->link].size = offset + line.size - object->texts[symbol->link].offset;
    }
}

/* The text waits in a temporary file until it is known which symbols are hot. */
struct object *object_from_listing(struct input *in)
{
    struct object *object = ecalloc(1, sizeof *object);
    struct buffer text = {0};
    uint64_t written = 0;

    object->is_listing = true;
    object->file = (struct real_file){span_duplicate(span_of(in->name)), NULL, temporary_file()};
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
    sort_symbols(&object->symbols);
    if (!object->own_name)
        object->own_name = span_duplicate(base_name(span_of(in->name)));
    return object;
}

void object_free(struct object *object)
{
    elf_file_close(&object->elf);
    real_file_close(&object->file);
    free(object->own_name);
    free(object->symbols.items);
    free(object->hot.items);
    free(object->texts);
    arena_free(&object->names);
    blocks_free(&object->blocks);
    free(object);
}

const struct symbol *object_symbol_at(const struct object *object, uint64_t address)
{
    const uint32_t id = symbols_find(&object->symbols, address);

    return id == NO_ID ? NULL : &object->symbols.items[id];
}

static void load_text(struct object *object, const struct symbol *symbol, const char *name)
{
    struct disassembly disassembly = {.symbol = span_of(name)};
    const struct text_extent extent = object->texts[symbol->link];
    const size_t size = (size_t)extent.size;
    char *bytes = emalloc(size);

    if (pread(object->file.descriptor, bytes, size, (off_t)extent.offset) != (ssize_t)size)
        fatal("cannot read a temporary file: %s", strerror(errno));
    for (struct span text = {bytes, size}, line; lex_line(&text, &line);)
        disassembly_take(&disassembly, line);
    disassembly_end_block(&disassembly, &object->blocks);
    disassembly_free(&disassembly);
    free(bytes);
}

/* Without a symbol, a sampled address is the only place where an instruction surely starts. */
const struct block *object_code(struct object *object, uint64_t start, uint64_t end,
                                const char *name)
{
    if (object->hot.count > FEW_SYMBOLS && !object->is_listing)
        objdump_ranges(&object->file, &object->elf, object->hot.items, object->hot.count,
                       &object->blocks);
    object->hot.count = 0;

    const struct symbol *symbol = object_symbol_at(object, start);
    const struct block *known = blocks_find(&object->blocks, start, end);
    const struct symbol range = {name, symbol ? symbol->address : start,
                                 .end = symbol && end < symbol->end ? symbol->end
                                                                    : end + NAMELESS_TAIL};

    if (symbol && known && known->first == symbol->address)
        return known;
    if (!object->is_listing)
        objdump_ranges(&object->file, &object->elf, &range, 1, &object->blocks);
    else if (symbol)
        load_text(object, symbol, name);
    return blocks_find(&object->blocks, start, end);
}
