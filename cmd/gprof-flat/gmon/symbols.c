#include "gprof-flat/gmon/symbols.h"

#include "collections/sort.h"
#include "text/lex.h"

/* What follows a dot: a number, which "clone." or "constprop." may precede. */
static bool lex_copy_number(struct span *name)
{
    if (!lex_literal(name, "clone."))
        lex_literal(name, "constprop.");
    return lex_run(name, DIGITS).size ? name->size == 0 || name->data[0] == '.' : name->size == 0;
}

/*
 * gprof takes a local name with a dollar or any other suffix for a label. After a numbered name it
 * reads on into the next string of the table, so equal reports need the same slip.
 */
static bool gprof_takes_local(const char *string, const char *table_end)
{
    enum { LONGEST_SLIP = 256 }; /* strings; without a bound, this could take quadratic time */

    for (int i = 0; i < LONGEST_SLIP && string < table_end; i++, string += strlen(string) + 1) {
        struct span name = span_drop(span_of(string), strcspn(string, ".$"));

        if (name.size == 0)
            return true;
        while (name.size)
            if (!lex_char(&name, '.') || !lex_copy_number(&name))
                return false;
    }
    return true;
}

static bool is_wanted(enum symbol_rule rule, const struct symbol *symbol, const char *table_end)
{
    if (!symbol->name[0])
        return false;
    if (!symbol->is_local)
        return true;
    if (rule == SYMBOLS_GPROF)
        return gprof_takes_local(symbol->name, table_end);
    return symbol->is_function || !strpbrk(symbol->name, ".$");
}

void symbols_offer(struct symbols *symbols, struct symbol symbol, const char *table_end)
{
    if (is_wanted(symbols->rule, &symbol, table_end)) {
        RESERVE(symbols->items, symbols->capacity, symbols->count + 1);
        symbols->items[symbols->count++] = symbol;
    }
}

/* Of the names for one address, the one with the lowest of these is kept. */
static uint64_t name_rank(enum symbol_rule rule, const struct symbol *symbol)
{
    const unsigned underscores = symbol->name[0] != '_' ? 0 : symbol->name[1] != '_' ? 1 : 2;
    const unsigned as_label = rule == SYMBOLS_GPROF ? 4 : 16, as_local = 8;

    return (symbol->is_function ? 0 : as_label) + (symbol->is_local ? as_local : 0) + underscores;
}

static void link_neighbours(struct symbols *symbols)
{
    uint32_t function = NO_ID;

    for (uint32_t i = 0; i < symbols->count; i++) {
        struct symbol *symbol = &symbols->items[i];

        if (symbol->is_function)
            function = i;
        symbol->function = function;
        if (i > 0 && (symbols->rule == SYMBOLS_GPROF || symbol->address < symbol[-1].end))
            symbol[-1].end = symbol->address;
    }
}

void symbols_finish(struct symbols *symbols)
{
    struct sort_key *order = ecalloc(symbols->count, sizeof *order);
    struct symbol *kept = ecalloc(symbols->count, sizeof *kept);
    size_t count = 0;

    for (uint32_t i = 0; i < symbols->count; i++)
        order[i] = (struct sort_key){symbols->items[i].address,
                                     name_rank(symbols->rule, &symbols->items[i]), i};
    sort_keys(order, symbols->count);
    for (size_t i = 0; i < symbols->count; i++)
        if (i == 0 || order[i].major != order[i - 1].major)
            kept[count++] = symbols->items[order[i].item];
    free(order);
    free(symbols->items);
    symbols->items = kept;
    symbols->count = symbols->capacity = count;
    link_neighbours(symbols);
}

uint32_t symbols_floor(const struct symbols *symbols, uint64_t address)
{
    size_t first = 0;

    for (size_t count = symbols->count; count > 1; count -= count / 2)
        first += symbols->items[first + count / 2].address <= address ? count / 2 : 0;
    return (uint32_t)first;
}

uint32_t symbols_find(const struct symbols *symbols, uint64_t address)
{
    const uint32_t id = symbols_floor(symbols, address);

    return symbol_covers(&symbols->items[id], address) ? id : NO_ID;
}

bool symbol_is_overhead(const struct symbol *symbol)
{
    static const char *const names[] = {"mcount",        "_mcount",           "__mcount",
                                        "_gprof_mcount", "__mcount_internal", "__mcleanup"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(symbol->name, names[i]) == 0)
            return true;
    return false;
}

void symbols_free(struct symbols *symbols)
{
    free(symbols->items);
}
