#include "gprof-flat/gmon/symbols.h"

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

static bool is_candidate(enum symbol_rule rule, const struct elf_symbol *entry)
{
    if (!entry->section || entry->type == STT_SECTION || entry->type == STT_FILE)
        return false;
    if (rule == SYMBOLS_ALL)
        return elf_is_code(entry->section);
    if (entry->type == STT_GNU_IFUNC)
        return false;
    return entry->binding == STB_WEAK ? entry->type != STT_OBJECT : elf_is_code(entry->section);
}

bool symbol_is_wanted(enum symbol_rule rule, const struct elf_symbol *entry)
{
    const struct symbol *symbol = &entry->symbol;

    if (!is_candidate(rule, entry) || !symbol->name[0])
        return false;
    if (!symbol->is_local)
        return true;
    if (rule == SYMBOLS_GPROF)
        return gprof_takes_local(symbol->name, entry->strings_end);
    return symbol->is_function || !strpbrk(symbol->name, ".$");
}

/* Of the names for one address, the one with the lowest rank is kept. */
static uint64_t gprof_rank(const struct symbol *symbol)
{
    const unsigned underscores = symbol->name[0] != '_' ? 0 : symbol->name[1] != '_' ? 1 : 2;

    return (symbol->is_local ? 8U : 0) + (symbol->is_function ? 0 : 4U) + underscores;
}

static uint64_t functions_first(const struct symbol *symbol)
{
    return (symbol->is_function ? 0 : 16U) + gprof_rank(symbol);
}

static void link_neighbours(struct symbols *symbols, enum symbol_rule rule)
{
    uint32_t function = NO_ID;

    for (uint32_t i = 0; i < symbols->count; i++) {
        struct symbol *symbol = &symbols->items[i];

        if (symbol->is_function)
            function = i;
        symbol->link = function;
        if (i > 0 && (rule == SYMBOLS_GPROF || symbol->address < symbol[-1].end))
            symbol[-1].end = symbol->address;
    }
}

void symbols_settle(struct symbols *symbols, enum symbol_rule rule)
{
    size_t count = 0;

    symbols_sort(symbols, rule == SYMBOLS_GPROF ? gprof_rank : functions_first);
    for (size_t i = 0; i < symbols->count; i++)
        if (count == 0 || symbols->items[i].address != symbols->items[count - 1].address)
            symbols->items[count++] = symbols->items[i];
    symbols->count = count;
    link_neighbours(symbols, rule);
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
