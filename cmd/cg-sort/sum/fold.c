#include "cg-sort/sum/fold.h"

#include "base/diag.h"
#include "base/limits.h"
#include "profile/stacks.h"

/* Each node has the costs in units of one scale, then how many rows knew each of them. */
struct folding {
    const struct header *header;
    size_t width, stack_column;
    int *scales;
    struct stacks stacks;
    struct names others; /* the labels beside the stack, packed: each set has a tree of its own */
    uint32_t *roots;
    size_t root_capacity;
    struct cell *cells;
    struct buffer key;
};

static void find_scales(struct folding *folding, const struct group *group)
{
    for (size_t row = 0; row < group_row_count(group); row++) {
        for (size_t i = 0; i < folding->width; i++) {
            const struct cell cost = group_cost(group, row, i);

            if (cell_number(&cost).scale > folding->scales[i])
                folding->scales[i] = cost.number.scale;
        }
    }
}

static uint32_t node_of_row(struct folding *folding)
{
    const struct cell stack = folding->cells[folding->stack_column];
    const size_t count = folding->others.count;

    folding->cells[folding->stack_column] = cell_empty();
    folding->key.size = 0;
    put_packed_cells(&folding->key, folding->cells + folding->width,
                     folding->header->count - folding->width);

    const uint32_t others = names_add(&folding->others, buffer_span(&folding->key));

    RESERVE(folding->roots, folding->root_capacity, count + 1);
    if (others == count)
        folding->roots[others] = stacks_add_root(&folding->stacks);
    return stacks_push_all(&folding->stacks, folding->roots[others],
                           cell_has_text(&stack) ? stack.text : SPAN(""));
}

static bool add_row(struct folding *folding)
{
    int64_t *costs = stacks_costs(&folding->stacks, node_of_row(folding));

    for (size_t i = 0; i < folding->width; i++) {
        struct cell *cost = &folding->cells[i];

        if (cost->kind != CELL_NUMBER || folding->header->columns[i].role != ROLE_COST)
            continue;
        if (!decimal_widen(&cost->number, folding->scales[i]) ||
            !count_add(&costs[i], cost->number.units))
            return false;
        costs[folding->width + i]++;
    }
    return true;
}

static struct group *regroup(struct folding *folding, const char *by)
{
    struct group *group = group_open(by);
    struct cell *cells = folding->cells;
    struct stack_cursor cursor;

    group_begin_table(group, folding->header, NULL);
    stack_cursor_open(&cursor, &folding->stacks);
    for (size_t others = 0; others < folding->others.count; others++) {
        unpack_cells(folding->others.items[others], cells + folding->width,
                     folding->header->count - folding->width);
        for (stack_cursor_restart(&cursor, folding->roots[others]); stack_cursor_next(&cursor);) {
            const int64_t *costs = stacks_costs(&folding->stacks, cursor.node);

            for (size_t i = 0; i < folding->width; i++)
                cells[i] = costs[folding->width + i]
                               ? cell_decimal((struct decimal){costs[i], folding->scales[i]})
                               : cell_empty();
            cells[folding->stack_column] = cell_stack(buffer_span(&cursor.frames));
            group_add(group, cells, cells);
        }
    }
    stack_cursor_close(&cursor);
    return group;
}

struct group *fold_stacks(const struct group *group, const char *by,
                          const struct stack_settings *settings)
{
    struct folding folding = {.header = group_header(group), .width = group_cost_count(group)};
    bool fits = true;
    int64_t total;

    folding.stack_column = (size_t)header_find(folding.header, SPAN("stack"));
    folding.scales = ecalloc(folding.width, sizeof *folding.scales);
    folding.cells = ecalloc(folding.header->count, sizeof *folding.cells);
    stacks_open(&folding.stacks, 2 * folding.width);
    find_scales(&folding, group);
    for (size_t row = 0; row < group_row_count(group) && fits; row++) {
        group_row(group, row, folding.cells);
        fits = add_row(&folding);
    }

    struct group *folded =
        fits && stacks_fold(&folding.stacks, settings, &total) ? regroup(&folding, by) : NULL;

    if (!folded)
        diag_error(BEYOND_COUNT_LIMIT);
    stacks_close(&folding.stacks);
    names_free(&folding.others);
    free(folding.roots);
    free(folding.scales);
    free(folding.cells);
    buffer_free(&folding.key);
    return folded;
}
