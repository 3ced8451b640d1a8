/* Folded stacks, as flamegraph.pl reads them: the frames, in a diff the old cost, and the cost. */
#include "prof-export/writers.h"

#include "io/output.h"
#include "text/escape.h"
#include "text/lex.h"
#include "text/number.h"

/* The format has no escapes of its own, so a backslash, as in PHP's names, stays single. */
static void put_frame(struct buffer *out, struct span name)
{
    while (span_find_byte(name, ';')) {
        put_escaped(out, lex_until(&name, ';'), ESCAPE_TERMINAL);
        put_string(out, "\\x3b");
    }
    put_escaped(out, name, ESCAPE_TERMINAL);
}

/* Once for each frame, not for each of its branches. */
static struct span *escape_frames(const struct call_tree *tree, struct arena *arena)
{
    struct span *frames = ecalloc(tree->frame_count, sizeof *frames);
    struct buffer text = {0};

    for (size_t i = 0; i < tree->frame_count; i++, text.size = 0) {
        put_frame(&text, tree->frames[i]);
        frames[i] = arena_copy(arena, buffer_span(&text));
    }
    buffer_free(&text);
    return frames;
}

void write_folded(const struct document *document)
{
    const struct call_tree *tree = document->tree;
    size_t *lengths = ecalloc(tree->height + 1UL, sizeof *lengths); /* of the path, by depth */
    struct buffer path = {0}, *out = output();
    struct arena arena = {0};
    struct span *frames = escape_frames(tree, &arena);

    for (const struct branch *branch = tree->branches; branch < tree->branches + tree->count;
         branch++) {
        path.size = span_take(buffer_span(&path), lengths[branch->depth]).size;
        put_string(&path, branch->depth ? ";" : "");
        put_span(&path, frames[branch->frame]);
        lengths[branch->depth + 1] = path.size;

        const int64_t old = tree->old ? tree->old[branch - tree->branches].self : 0;

        if (branch->self || old) {
            put_span(out, buffer_span(&path));
            if (tree->old) {
                put_char(out, ' ');
                put_decimal(out, (struct decimal){old, document->measure.scale}, 0);
            }
            put_char(out, ' ');
            put_decimal(out, (struct decimal){branch->self, document->measure.scale}, 0);
            put_char(out, '\n');
        }
    }
    buffer_free(&path);
    free(lengths);
    free(frames);
    arena_free(&arena);
}
