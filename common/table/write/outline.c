#include "table/write/outline.h"

#include "base/limits.h"
#include "io/output.h"
#include "table/write/screen.h"
#include "text/lex.h"
#include "text/number.h"

#include <limits.h>

enum {
    WIDE_LEVEL = 2,
    MOST_LEVELS = 100,
    NAME_ROOM = 28, /* what indentation leaves of a narrow column */
    FEWEST_LEVELS = 5,
    PEEK_INDENT = 4,
    HOT_FRACTION = 3, /* a hot line costs a third of its function's costliest, or more */
};

static const uint64_t no_row = UINT64_MAX;

static int declared_column(const struct table_writer *writer, const char *name)
{
    return is_one_of(span_of(name), writer->view->columns) ? header_column(writer->header, name)
                                                           : NO_COLUMN;
}

static enum outline_kind choose_kind(const struct tree_outline *outline,
                                     const struct table_writer *writer)
{
    if (writer->is_reordered || outline->function == NO_COLUMN)
        return OUTLINE_NONE;
    if (outline->role != NO_COLUMN && declared_column(writer, "focus") != NO_COLUMN)
        return OUTLINE_PEEK;
    if (outline->line != NO_COLUMN && declared_column(writer, "text") != NO_COLUMN)
        return OUTLINE_LISTING;
    if (outline->depth == NO_COLUMN)
        return declared_column(writer, "instruction") != NO_COLUMN ? OUTLINE_ASSEMBLY
                                                                   : OUTLINE_NONE;
    /* Timed rows come as their calls begin or end, and not from the root down. */
    return writer->is_filtered || header_has(writer->header, "tid") ? OUTLINE_INDENTED
                                                                    : OUTLINE_TREE;
}

void outline_open(struct tree_outline *outline, const struct table_writer *writer,
                  struct layout *layout)
{
    static const struct {
        const char *hidden, *headings;
    } columns[] = {
        [OUTLINE_NONE] = {"", ""},
        [OUTLINE_INDENTED] = {"", ""},
        [OUTLINE_TREE] = {"depth", "snapshot source"},
        [OUTLINE_PEEK] = {"role focus", ""},
        [OUTLINE_LISTING] = {"", "function file"},
        [OUTLINE_ASSEMBLY] = {"", "function region"},
    };

    *outline = (struct tree_outline){.depth = declared_column(writer, "depth"),
                                     .role = declared_column(writer, "role"),
                                     .function = declared_column(writer, "function"),
                                     .line = declared_column(writer, "line"),
                                     .inclusive = header_inclusive(writer->header, NULL),
                                     .level_width = WIDE_LEVEL,
                                     .most_levels = MOST_LEVELS};
    outline->kind = choose_kind(outline, writer);
    for (size_t i = 0; i < writer->header->count; i++) {
        const struct span name = span_of(writer->header->columns[i].name);

        if (is_one_of(name, columns[outline->kind].hidden))
            layout->columns[i].placement = PLACE_NOWHERE;
        else if (is_one_of(name, columns[outline->kind].headings))
            layout->columns[i].placement = PLACE_HEADING;
    }
}

static size_t depth_of(const struct tree_outline *outline, const struct cell *cells)
{
    const bool has_depth = outline->kind == OUTLINE_TREE || outline->kind == OUTLINE_INDENTED;
    const uint64_t depth =
        has_depth ? count_magnitude(cell_number(&cells[outline->depth]).units) : 0;

    return depth < LIMIT_FRAMES ? (size_t)depth : LIMIT_FRAMES;
}

/* Makes the row the end of the path. Returns the sibling before it, or no_row. */
static uint64_t enter(struct tree_outline *outline, size_t depth, uint64_t row)
{
    RESERVE(outline->path, outline->path_capacity, depth + 1);
    while (outline->path_size <= depth)
        outline->path[outline->path_size++] = no_row;

    const uint64_t sibling = outline->path[depth];

    outline->path[depth] = row;
    outline->path_size = depth + 1;
    return sibling;
}

static double line_cost(const struct tree_outline *outline, const struct cell *cells)
{
    const bool has_inclusive =
        outline->inclusive != NO_COLUMN && cells[outline->inclusive].kind == CELL_NUMBER;

    return decimal_to_double(cell_number(&cells[has_inclusive ? outline->inclusive : 0]));
}

static void measure_line(struct tree_outline *outline, const struct cell *cells)
{
    const size_t count = outline->functions.count;
    const uint32_t id = names_add(&outline->functions, cell_text_at(cells, outline->function));

    RESERVE(outline->peaks, outline->peak_capacity, count + 1);
    if (id == count || line_cost(outline, cells) > outline->peaks[id])
        outline->peaks[id] = line_cost(outline, cells);
}

void outline_measure(struct tree_outline *outline, const struct cell *cells, uint64_t row)
{
    const size_t depth = depth_of(outline, cells);

    outline->deepest = depth > outline->deepest ? depth : outline->deepest;
    if (outline->kind == OUTLINE_LISTING)
        measure_line(outline, cells);
    if (outline->kind != OUTLINE_TREE)
        return;

    const uint64_t sibling = enter(outline, depth, row);

    if (row % CHAR_BIT == 0)
        put_char(&outline->has_sibling, 0);
    if (sibling != no_row)
        ((unsigned char *)outline->has_sibling.data)[sibling / CHAR_BIT] |=
            (unsigned char)(1U << sibling % CHAR_BIT);
}

void outline_fit(struct tree_outline *outline, size_t name_width)
{
    const size_t spare = name_width > 2 * (size_t)NAME_ROOM ? name_width / 2
                         : name_width > NAME_ROOM           ? name_width - NAME_ROOM
                                                            : 0;

    outline->path_size = 0;
    if (outline->deepest * WIDE_LEVEL <= spare || name_width == SIZE_MAX)
        return;
    outline->level_width = 1;
    if (outline->deepest <= spare)
        outline->most_levels = spare;
    else /* a round number, which is easy to add */
        outline->most_levels = spare < 2 * (size_t)FEWEST_LEVELS
                                   ? FEWEST_LEVELS
                                   : (spare - 2) / FEWEST_LEVELS * FEWEST_LEVELS;
}

static size_t skipped_levels(const struct tree_outline *outline, size_t depth)
{
    return depth ? (depth - 1) / outline->most_levels * outline->most_levels : 0;
}

static bool has_role(const struct tree_outline *outline, const struct cell *cells, const char *role)
{
    return outline->kind == OUTLINE_PEEK && span_is(cell_text_at(cells, outline->role), role);
}

size_t outline_width(const struct tree_outline *outline, const struct cell *cells)
{
    const size_t depth = depth_of(outline, cells);
    size_t skipped = skipped_levels(outline, depth);
    size_t width = (depth - skipped) * outline->level_width + (skipped ? strlen("+") : 0);

    if (outline->kind == OUTLINE_PEEK)
        return has_role(outline, cells, "self") ? 0 : PEEK_INDENT;
    for (; skipped; skipped /= 10)
        width++;
    return width;
}

static const char *branch(const struct tree_outline *outline, size_t level, size_t depth)
{
    static const char *const lines[2][2][2] = {{{" ", "|"}, {"`", "+"}},
                                               {{" ", "\u2502"}, {"\u2514", "\u251c"}}};
    const uint64_t row = outline->path[level];
    const bool goes_on =
        row != no_row &&
        (unsigned char)outline->has_sibling.data[row / CHAR_BIT] >> row % CHAR_BIT & 1;

    return lines[output_has_unicode()][level == depth][goes_on];
}

void put_outline(struct buffer *out, struct tree_outline *outline, const struct cell *cells,
                 uint64_t row)
{
    const size_t depth = depth_of(outline, cells), skipped = skipped_levels(outline, depth);

    if (outline->kind == OUTLINE_PEEK && !has_role(outline, cells, "self"))
        put_string(out, has_role(outline, cells, "caller") ? "  < " : "  > ");
    if (outline->kind == OUTLINE_TREE)
        enter(outline, depth, row);
    if (skipped)
        put_format(out, "%zu+", skipped);
    for (size_t level = skipped + 1; level <= depth; level++) {
        put_string(out, outline->kind == OUTLINE_TREE ? branch(outline, level, depth) : " ");
        put_repeated(out, ' ', outline->level_width - 1);
    }
}

bool outline_stands_out(const struct tree_outline *outline, const struct cell *cells)
{
    if (outline->kind != OUTLINE_LISTING)
        return has_role(outline, cells, "self");

    const uint32_t id = names_find(&outline->functions, cell_text_at(cells, outline->function));

    return line_cost(outline, cells) > 0 &&
           line_cost(outline, cells) * HOT_FRACTION >= outline->peaks[id];
}

void put_outline_legend(struct buffer *out, const struct tree_outline *outline)
{
    if (outline->kind == OUTLINE_PEEK)
        put_string(out, "< a caller, > a callee; between them is the function's own cost\n");
    else if (outline->kind == OUTLINE_LISTING)
        put_string(out, "* among the costliest lines of its function\n");
    else if (outline->deepest > outline->most_levels)
        put_format(out, "%zu+ is %zu levels deeper than it is drawn\n", outline->most_levels,
                   outline->most_levels);
}

void outline_close(struct tree_outline *outline)
{
    buffer_free(&outline->has_sibling);
    free(outline->path);
    names_free(&outline->functions);
    free(outline->peaks);
}
