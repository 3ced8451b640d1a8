#include "elf/symbols.h"

#include "collections/sort.h"

void symbols_add(struct symbols *symbols, struct symbol symbol)
{
    RESERVE(symbols->items, symbols->capacity, symbols->count + 1);
    symbols->items[symbols->count++] = symbol;
}

void symbols_sort(struct symbols *symbols, uint64_t (*rank)(const struct symbol *symbol))
{
    struct sort_key *order = ecalloc(symbols->count, sizeof *order);
    struct symbol *sorted = ecalloc(symbols->count, sizeof *sorted);

    for (uint32_t i = 0; i < symbols->count; i++)
        order[i] = (struct sort_key){symbols->items[i].address, rank(&symbols->items[i]), i};
    sort_keys(order, symbols->count);
    for (size_t i = 0; i < symbols->count; i++)
        sorted[i] = symbols->items[order[i].item];
    free(order);
    free(symbols->items);
    *symbols = (struct symbols){sorted, symbols->count, symbols->count};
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

    return symbols->count && symbol_covers(&symbols->items[id], address) ? id : NO_ID;
}
