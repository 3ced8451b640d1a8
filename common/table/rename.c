#include "table/rename.h"

#include "text/demangle.h"
#include "text/lex.h"
#include "text/pattern.h"
#include "text/shorten.h"

static struct {
    struct substitution *file, *function;
    bool demangles, shortens;
} wanted;

static void set_substitution(const struct option_spec *option, const char *value)
{
    struct substitution **target = option->target;
    struct substitution *compiled = substitution_compile(value, option->name);

    substitution_free(*target);
    *target = compiled;
}

/* clang-format off */
const struct option_group substitution_options = {"Names", (const struct option_spec[]){
    {"mod-filename", 0, "s/OLD/NEW/", "rewrite the names of files and objects",
     set_substitution, .target = &wanted.file},
    {"mod-funcname", 0, "s/OLD/NEW/", "rewrite the names of functions",
     set_substitution, .target = &wanted.function},
    {0},
}};

const struct option_group symbol_options = {"Names", (const struct option_spec[]){
    {"demangle", 0, NULL, "demangle C++ and Rust symbols", set_flag, .target = &wanted.demangles},
    {"short-names", 0, NULL, "drop template arguments, parameters, hashes and clone suffixes",
     set_flag, .target = &wanted.shortens},
    {0},
}};
/* clang-format on */

static bool renames_functions(void)
{
    return wanted.function || wanted.demangles || wanted.shortens;
}

bool rename_is_active(void)
{
    return wanted.file || renames_functions();
}

static void put_function_substituted(struct buffer *out, struct span name)
{
    put_substituted(out, wanted.function, name);
}

static struct span rewrite_function(struct renamer *renamer, struct span name)
{
    void (*const steps[])(struct buffer * out, struct span name) = {
        wanted.demangles ? put_demangled : NULL,
        wanted.shortens ? put_short_name : NULL,
        wanted.function ? put_function_substituted : NULL,
    };
    size_t done = 0;

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct buffer *out = &renamer->scratch[done % 2];

        if (!steps[i])
            continue;
        out->size = 0;
        steps[i](out, name);
        name = buffer_span(out);
        done++;
    }
    return name;
}

static struct span rewrite_file(struct renamer *renamer, struct span name)
{
    renamer->scratch[0].size = 0;
    put_substituted(&renamer->scratch[0], wanted.file, name);
    return buffer_span(&renamer->scratch[0]);
}

static struct span cached(struct renamer *renamer, struct rename_cache *cache, struct span name,
                          struct span (*rewrite)(struct renamer *renamer, struct span name))
{
    const size_t count = cache->old.count;
    const uint32_t id = names_add(&cache->old, name);

    if (id == count) {
        const struct span new = rewrite(renamer, name);

        RESERVE(cache->new, cache->capacity, count + 1);
        cache->new[id] =
            span_equal(new, name) ? cache->old.items[id] : arena_copy(&renamer->arena, new);
    }
    return cache->new[id];
}

struct span rename_function(struct renamer *renamer, struct span name)
{
    if (!renames_functions() || span_is(name, OTHER_NAME))
        return name;
    return cached(renamer, &renamer->functions, name, rewrite_function);
}

struct span rename_file(struct renamer *renamer, struct span name)
{
    return wanted.file ? cached(renamer, &renamer->files, name, rewrite_file) : name;
}

/* A header has only one column of stacks, so one buffer serves. */
static struct span rename_frames(struct renamer *renamer, struct span frames)
{
    renamer->stacks.size = 0;
    while (frames.size) {
        put_span(&renamer->stacks, rename_function(renamer, lex_until(&frames, FRAME_SEPARATOR)));
        if (frames.size)
            put_char(&renamer->stacks, FRAME_SEPARATOR);
    }
    return buffer_span(&renamer->stacks);
}

static struct cell rename_cell(struct renamer *renamer, const struct column *column,
                               struct cell cell)
{
    const struct span name = span_of(column->name);

    if (cell.kind == CELL_STACK)
        return cell_stack(rename_frames(renamer, cell.text));
    if (column->meaning == MEANS_FUNCTION || span_is(name, "inlined"))
        return cell_text(rename_function(renamer, cell.text));
    if (column->meaning == MEANS_TEXT && (span_ends(name, "file") || span_is(name, "object")))
        return cell_text(rename_file(renamer, cell.text));
    return cell;
}

const struct cell *rename_row(struct renamer *renamer, const struct header *header,
                              const struct cell *cells)
{
    if (!rename_is_active())
        return cells;
    RESERVE(renamer->row, renamer->row_capacity, header->count);
    for (size_t i = 0; i < header->count; i++)
        renamer->row[i] = cell_has_text(&cells[i])
                              ? rename_cell(renamer, &header->columns[i], cells[i])
                              : cells[i];
    return renamer->row;
}

void renamer_free(struct renamer *renamer)
{
    names_free(&renamer->functions.old);
    names_free(&renamer->files.old);
    free(renamer->functions.new);
    free(renamer->files.new);
    arena_free(&renamer->arena);
    buffer_free(&renamer->scratch[0]);
    buffer_free(&renamer->scratch[1]);
    buffer_free(&renamer->stacks);
    free(renamer->row);
    *renamer = (struct renamer){0};
}
