#include "gprof-flat/gmon/source_files.h"

#include "base/diag.h"
#include "base/library.h"
#include "io/output.h"

#include <elfutils/libdw.h>
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBDW_FUNCTIONS(X) X(begin_elf) X(get_units) X(ranges) X(getsrc_die) X(linesrc)

/* Each member is the library's function of that name, less its "dwarf_". */
struct libdw {
#define DECLARE(name) __typeof__(dwarf_##name) *(name);
    LIBDW_FUNCTIONS(DECLARE)
#undef DECLARE
};

struct search {
    struct libdw libdw;
    const struct executable *executable;
    int descriptor; /* to the parent */
};

/* What the child sends: a symbol's number and the size of the name that follows, or an ending. */
struct finding {
    uint32_t symbol, size;
};

#define ALL_SENT UINT32_MAX
#define NO_LIBRARY (UINT32_MAX - 1)

static void send_finding(const struct search *search, uint32_t symbol, struct span name)
{
    const struct finding finding = {symbol, (uint32_t)name.size};

    if (!write_all(search->descriptor, (struct span){(const char *)&finding, sizeof finding}) ||
        !write_all(search->descriptor, name))
        _exit(STATUS_FAILED);
}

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

            send_finding(search, (uint32_t)i, span_of(slash ? slash + 1 : path));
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

        if (reason && strstr(reason, strerror(ENOENT)))
            send_finding(search, NO_LIBRARY, SPAN(""));
        return;
    }
    errno = 0;

    Dwarf *dwarf = search->libdw.begin_elf(search->executable->elf, DWARF_C_READ, NULL);

    if (dwarf)
        search_units(search, dwarf);
    /* Lookups that ran out of memory look just like those that found nothing. */
    if (errno != ENOMEM)
        send_finding(search, ALL_SENT, SPAN(""));
}

/* Returns the ending, or 0 if the child gave up or died before it. */
static uint32_t receive_findings(struct input *in, struct span *files, size_t count,
                                 struct arena *arena)
{
    for (struct finding finding; input_peek(in, sizeof finding).size >= sizeof finding;) {
        memcpy(&finding, in->next, sizeof finding);
        input_skip(in, sizeof finding);
        if (finding.symbol >= count)
            return finding.symbol;
        files[finding.symbol] =
            arena_copy(arena, span_take(input_peek(in, finding.size), finding.size));
        input_skip(in, files[finding.symbol].size);
    }
    return 0;
}

/* libdw does not survive every failed allocation, so it runs in a process of its own. */
static uint32_t search_in_child(const struct executable *executable, struct span *files,
                                struct arena *arena)
{
    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;

    if (child < 0)
        fatal("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        close(ends[0]);
        search_executable(&(struct search){.executable = executable, .descriptor = ends[1]});
        _exit(STATUS_DONE);
    }
    close(ends[1]);

    struct input *in = input_open(stream_from_descriptor(ends[0]), executable->path);
    const uint32_t ending = receive_findings(in, files, executable->symbols.count, arena);

    input_discard(in);
    waitpid(child, NULL, 0);
    return ending;
}

struct span *find_source_files(const struct executable *executable, struct arena *arena)
{
    struct span *files = ecalloc(executable->symbols.count + 1, sizeof *files);
    const uint32_t ending =
        executable->has_dwarf ? search_in_child(executable, files, arena) : ALL_SENT;

    if (ending == NO_LIBRARY)
        diag_warning(NULL, "libdw is not installed, so the name index lacks source files");
    else if (ending != ALL_SENT)
        diag_error("%s: libdw failed, so the name index may lack source files", executable->path);
    return files;
}
