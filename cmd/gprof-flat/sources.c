#include "sources.h"

#include "base/diag.h"
#include "base/library.h"

#include <elfutils/libdw.h>
#include <errno.h>

#define LIBDW_FUNCTIONS(X) X(begin_elf) X(end) X(get_units) X(ranges) X(getsrc_die) X(linesrc)

/* Each member is the library's function of that name, less its "dwarf_". */
struct libdw {
#define DECLARE(name) __typeof__(dwarf_##name) *(name);
    LIBDW_FUNCTIONS(DECLARE)
#undef DECLARE
};

struct search {
    struct libdw libdw;
    const struct executable *executable;
    struct arena *arena;
    struct span *files;
};

static bool load(struct libdw *libdw, void *library)
{
    bool is_loaded = library != NULL;

#define LOAD(name) is_loaded = is_loaded && library_function(library, "dwarf_" #name, &libdw->name);
    LIBDW_FUNCTIONS(LOAD)
#undef LOAD
    return is_loaded;
}

static void search_range(struct search *search, Dwarf_Die *unit, uint64_t low, uint64_t high)
{
    const struct symbols *symbols = &search->executable->symbols;
    const uint64_t shift = search->executable->shift;

    for (size_t i = symbols_floor(symbols, low + shift);
         i < symbols->count && symbols->items[i].address < high + shift; i++) {
        const struct symbol *symbol = &symbols->items[i];
        Dwarf_Line *line = symbol->is_local && symbol->address >= low + shift
                               ? search->libdw.getsrc_die(unit, symbol->address - shift)
                               : NULL;
        const char *path = line ? search->libdw.linesrc(line, NULL, NULL) : NULL;

        if (path) {
            const char *slash = strrchr(path, '/');

            search->files[i] = arena_copy(search->arena, span_of(slash ? slash + 1 : path));
        }
    }
}

static void search_units(struct search *search, Dwarf *dwarf)
{
    const struct libdw *libdw = &search->libdw;
    Dwarf_Die die;

    for (Dwarf_CU *unit = NULL; !libdw->get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL);) {
        Dwarf_Addr base, low, high;

        /* A range at 0 is code that the linker has dropped. */
        for (ptrdiff_t next = 0; (next = libdw->ranges(&die, next, &base, &low, &high)) > 0;)
            if (low || search->executable->code_start == search->executable->shift)
                search_range(search, &die, low, high);
    }
}

static void search_executable(struct search *search)
{
    if (!load(&search->libdw, library_open("libdw.so.1"))) {
        const char *reason = dlerror();

        if (!reason || !strstr(reason, strerror(ENOENT)))
            fatal("cannot load libdw: %s", reason ? reason : "a function is missing");
        diag_warning(NULL, "libdw is not installed, so the name index lacks source files");
        return;
    }
    errno = 0;

    Dwarf *dwarf = search->libdw.begin_elf(search->executable->elf, DWARF_C_READ, NULL);

    if (dwarf)
        search_units(search, dwarf);
    /* Lookups that ran out of memory look just like those that found nothing. */
    if (errno == ENOMEM)
        memory_checked(NULL);
    search->libdw.end(dwarf);
}

struct span *find_source_files(const struct executable *executable, struct arena *arena)
{
    struct search search = {.executable = executable,
                            .arena = arena,
                            .files = ecalloc(executable->symbols.count + 1, sizeof *search.files)};

    if (executable->has_dwarf)
        search_executable(&search);
    return search.files;
}
