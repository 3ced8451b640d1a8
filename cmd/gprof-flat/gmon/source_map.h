/* From addresses to source lines, by the executable's DWARF. A unit is read when first asked. */
#ifndef GPROF_FLAT_GMON_SOURCE_MAP_H
#define GPROF_FLAT_GMON_SOURCE_MAP_H

#include "gprof-flat/gmon/executable.h"

#include <elfutils/libdw.h>

struct source_map {
    uint64_t shift;
    Dwarf *dwarf;          /* NULL without debugging information */
    struct symbols ranges; /* each is named for the compiler's folder, and links to its unit */
    Dwarf_Die *units;
    size_t unit_capacity;
};

/* The text lasts as long as the map. */
struct source_place {
    const char *folder; /* what `file` is relative to, or "" */
    const char *file;   /* NULL if unknown */
    int line;           /* 0 if unknown */
    uint64_t end;       /* the addresses up to here have the same place */
};

/* Borrows the executable. */
void source_map_open(struct source_map *map, const struct executable *executable);
void source_map_close(struct source_map *map);

struct source_place source_map_find(const struct source_map *map, uint64_t address);

#endif
