#include "table/rename.h"

#include "text/demangle.h"
#include "text/lex.h"
#include "text/pattern.h"
#include "text/shorten.h"

void renamer_open(struct renamer *renamer, const struct rename_settings *settings)
{
    *renamer = (struct renamer){.settings = settings};
}

static bool renames_functions(const struct rename_settings *settings)
{
    return settings->function || settings->demangles || settings->shortens;
}

bool renamer_is_active(const struct renamer *renamer)
{
    return renamer->settings->file || renames_functions(renamer->settings);
}

static struct span rewrite_function(struct renamer *renamer, struct span name)
{
    struct buffer *const demangled = &renamer->scratch[0], *const shortened = &renamer->scratch[1],
                         *const substituted = &renamer->scratch[2];

    demangled->size = shortened->size = substituted->size = 0;
    if (renamer->settings->demangles) {
        put_demangled(demangled, name);
        name = buffer_span(demangled);
    }
    if (renamer->settings->shortens) {
        put_short_name(shortened, name);
        name = buffer_span(shortened);
    }
    if (renamer->settings->function) {
        put_substituted(substituted, renamer->settings->function, name);
        name = buffer_span(substituted);
    }
    return name;
}

static struct span rewrite_file(struct renamer *renamer, struct span name)
{
    renamer->scratch[0].size = 0;
    put_substituted(&renamer->scratch[0], renamer->settings->file, name);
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
    if (!renames_functions(renamer->settings) || is_invented(name))
        return name;
    return cached(renamer, &renamer->functions, name, rewrite_function);
}

struct span rename_file(struct renamer *renamer, struct span name)
{
    if (!renamer->settings->file || !name.size)
        return name;
    return cached(renamer, &renamer->files, name, rewrite_file);
}

struct frame rename_frame(struct renamer *renamer, struct frame frame)
{
    return (struct frame){rename_function(renamer, frame.function),
                          rename_file(renamer, frame.file), rename_file(renamer, frame.object),
                          frame.line};
}

struct span rename_frames(struct renamer *renamer, struct span frames)
{
    if (!renames_functions(renamer->settings))
        return frames;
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
    if (!renamer_is_active(renamer))
        return cells;
    RESERVE(renamer->row, renamer->row_capacity, header->count);
    for (size_t i = 0; i < header->count; i++)
        renamer->row[i] = cell_has_text(&cells[i])
                              ? rename_cell(renamer, &header->columns[i], cells[i])
                              : cells[i];
    return renamer->row;
}

void renamer_close(struct renamer *renamer)
{
    names_free(&renamer->functions.old);
    names_free(&renamer->files.old);
    free(renamer->functions.new);
    free(renamer->files.new);
    arena_free(&renamer->arena);
    for (size_t i = 0; i < COUNT_OF(renamer->scratch); i++)
        buffer_free(&renamer->scratch[i]);
    buffer_free(&renamer->stacks);
    free(renamer->row);
}
