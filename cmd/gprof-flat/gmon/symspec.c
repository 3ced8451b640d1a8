#include "gprof-flat/gmon/symspec.h"

#include "base/diag.h"
#include "gprof-flat/gmon/source_map.h"
#include "text/lex.h"

/* A part that is empty, or 0, matches every function. */
struct function_pattern {
    struct span file, name;
    int64_t line;
};

void symspecs_add(struct symspecs *symspecs, struct symspec symspec)
{
    RESERVE(symspecs->items, symspecs->capacity, symspecs->count + 1);
    symspecs->items[symspecs->count++] = symspec;
}

static struct function_pattern parse(struct span text)
{
    const char *colon = span_find_last_byte(text, ':');
    struct function_pattern pattern = {0};

    if (colon) {
        pattern.file = span_between(text.data, colon);
        text = span_drop(text, pattern.file.size + 1);
    } else if (span_find_byte(text, '.')) {
        return (struct function_pattern){.file = text};
    }
    if (!lex_count(&text, &pattern.line))
        pattern.name = text;
    return pattern;
}

static bool matches(const struct function_pattern *pattern, const struct symbol *symbol,
                    const struct source_map *sources)
{
    if (pattern->name.size && !span_is(pattern->name, symbol->name))
        return false;
    if (!pattern->file.size && !pattern->line)
        return true;

    const struct source_place place = source_map_find(sources, symbol->address);

    return place.file && (!pattern->line || pattern->line == place.line) &&
           (!pattern->file.size || span_equal(pattern->file, base_name(span_of(place.file))));
}

/* Whether each symbol matches, or NULL after a warning if none does. The caller frees. */
static bool *find_matches(struct span text, const struct executable *executable)
{
    const struct function_pattern pattern = parse(text);
    const struct symbols *symbols = &executable->symbols;
    bool *found = ecalloc(symbols->count + 1, sizeof *found), has_any = false;
    struct source_map sources = {0};

    if (pattern.file.size || pattern.line)
        source_map_open(&sources, executable);
    for (size_t i = 0; i < symbols->count; i++)
        has_any |= found[i] = matches(&pattern, &symbols->items[i], &sources);
    source_map_close(&sources);
    if (has_any)
        return found;
    diag_warning(executable->path,
                 "the symspec '%.*s' matches no function; a name must be the mangled one, and a "
                 "file or a line needs a program built with -g",
                 SPAN_QUOTE(text));
    free(found);
    return NULL;
}

static void mark(struct marks *marks, const struct symspec *symspec)
{
    *(symspec->excludes ? &marks->excluded : &marks->included) |= (unsigned char)symspec->choices;
}

static void delete_arcs(struct arcs *arcs, const struct symspec_selection *selection,
                        const struct marks *marks)
{
    for (size_t arc = 0; arc < arcs->count; arc++)
        if (!is_chosen(selection, marks[arc], CHOICE_ARC, false))
            arcs->counts[arc] = DELETED_ARC;
    arcs_compact(arcs);
}

struct symspec_selection symspecs_apply(const struct symspecs *symspecs,
                                        const struct executable *executable, struct arcs *arcs)
{
    const struct symbols *symbols = &executable->symbols;
    struct symspec_selection selection = {.functions =
                                              ecalloc(symbols->count + 1, sizeof(struct marks))};
    struct marks *arc_marks = ecalloc(arcs->count, sizeof *arc_marks);

    for (size_t i = 0; i < symbols->count; i++)
        if (symbol_is_overhead(&symbols->items[i]))
            selection.functions[i].excluded = CHOICE_FLAT | CHOICE_GRAPH | CHOICE_TIME;
    for (size_t i = 0; i < symspecs->count; i++) {
        const struct symspec *symspec = &symspecs->items[i];
        const bool is_arc = symspec->choices == CHOICE_ARC;
        struct span text = span_of(symspec->text);
        bool *found = find_matches(lex_until(&text, '/'), executable);
        bool *callees = found && is_arc ? find_matches(text, executable) : NULL;

        for (size_t id = 0; found && id < symbols->count; id++)
            if (found[id])
                mark(&selection.functions[id], symspec);
        for (size_t arc = 0; callees && arc < arcs->count; arc++)
            if (found[arcs->ends[arc].first] && callees[arcs->ends[arc].second])
                mark(&arc_marks[arc], symspec);
        if (found && !symspec->excludes)
            selection.restricted |= symspec->choices;
        free(found);
        free(callees);
    }
    if (symspecs->count)
        delete_arcs(arcs, &selection, arc_marks);
    free(arc_marks);
    return selection;
}
