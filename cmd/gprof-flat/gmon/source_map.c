#include "gprof-flat/gmon/source_map.h"

#include <dwarf.h>

static void add_unit(struct source_map *map, const struct executable *executable, uint32_t id)
{
    Dwarf_Die *unit = &map->units[id];
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    Dwarf_Addr base = 0, low = 0, high = 0;

    /* A range at 0 is code that the linker has dropped. */
    for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &low, &high)) > 0;)
        if (low < high && (low || executable->code_start == map->shift))
            symbols_add(&map->ranges, (struct symbol){folder ? folder : "", low + map->shift,
                                                      high + map->shift, .link = id});
}

/* Several units claim an inline function, and the linker has kept that of the first. */
static uint64_t first_unit_last(const struct symbol *range)
{
    return ~range->link;
}

void source_map_open(struct source_map *map, const struct executable *executable)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;

    *map = (struct source_map){executable->shift,
                               .dwarf = dwarf_begin_elf(executable->file.elf, DWARF_C_READ, NULL)};
    for (uint32_t id = 0; !dwarf_get_units(map->dwarf, unit, &unit, NULL, NULL, &die, NULL); id++) {
        RESERVE(map->units, map->unit_capacity, id + 1U);
        map->units[id] = die;
        add_unit(map, executable, id);
    }
    symbols_sort(&map->ranges, first_unit_last);
}

void source_map_close(struct source_map *map)
{
    dwarf_end(map->dwarf);
    free(map->ranges.items);
    free(map->units);
}

/* Where the unit's first row above the address starts, or else `limit`. */
static uint64_t next_row(Dwarf_Die *unit, uint64_t address, uint64_t limit)
{
    Dwarf_Lines *rows;
    size_t low = 0, high = 0;

    if (dwarf_getsrclines(unit, &rows, &high) != 0)
        return limit;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        Dwarf_Addr start = 0;

        dwarf_lineaddr(dwarf_onesrcline(rows, middle), &start);
        if (start <= address) {
            low = middle + 1;
        } else {
            high = middle;
            limit = start < limit ? start : limit;
        }
    }
    return limit;
}

struct source_place source_map_find(const struct source_map *map, uint64_t address)
{
    struct source_place place = {"", .end = UINT64_MAX};

    if (map->ranges.count == 0)
        return place;

    const struct symbol *range = &map->ranges.items[symbols_floor(&map->ranges, address)];

    if (!symbol_covers(range, address)) {
        range += range->address <= address;
        if (range < map->ranges.items + map->ranges.count)
            place.end = range->address;
        return place;
    }

    Dwarf_Die *unit = &map->units[range->link];
    Dwarf_Line *row = dwarf_getsrc_die(unit, address - map->shift);

    place.end = next_row(unit, address - map->shift, range->end - map->shift) + map->shift;
    place.file = dwarf_linesrc(row, NULL, NULL);
    dwarf_lineno(row, &place.line);
    if (place.file && place.file[0] != '/')
        place.folder = range->name;
    return place;
}
