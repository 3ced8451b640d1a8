#include "prof-tree/views.h"

#include "analysis/peek.h"
#include "base/diag.h"
#include "collections/sort.h"
#include "table/write/rows.h"

static struct cell cost_cell(const struct profile *profile, int64_t cost)
{
    return cell_decimal((struct decimal){cost, profile->measure.scale});
}

static struct cell basis_cell(bool is_estimated)
{
    return cell_string(is_estimated ? "estimated" : "measured");
}

static struct rows *open_rows(const struct view *view, const struct profile *profile)
{
    struct header header = header_for_cost(view->columns, profile->measure.name);
    struct rows *rows = rows_open(view, &header);

    rows_set_total(rows, cost_cell(profile, profile->whole).number);
    header_free(&header);
    return rows;
}

static void add_branch(struct rows *rows, const struct profile *profile, bool has_self,
                       const struct branch *branch, struct span name)
{
    struct cell cells[] = {cost_cell(profile, branch->inclusive), cost_cell(profile, branch->self),
                           cell_count(branch->depth), cell_text(name),
                           basis_cell(branch->is_guessed)};

    cells[!has_self] = cells[0];
    rows_add(rows, cells + !has_self);
}

void write_tree(const struct view *view, struct profile *profile,
                const struct tree_request *request)
{
    const bool has_self = request->direction == TOP_DOWN;
    struct call_tree tree;

    if (!profile_tree(&tree, profile, request))
        return;

    struct rows *rows = open_rows(view, profile);

    add_branch(rows, profile, has_self,
               &(struct branch){.is_guessed = tree.is_total_guessed, .inclusive = tree.total},
               SPAN(ALL_NAME));
    for (size_t i = 0; i < tree.count; i++) {
        struct branch branch = tree.branches[i];

        branch.depth++;
        add_branch(rows, profile, has_self, &branch, tree.frames[branch.frame]);
    }
    rows_close(rows);
    call_tree_free(&tree);
}

static struct span name_of(const struct profile *profile, uint32_t function)
{
    return function == NO_ID ? SPAN(OTHER_NAME)
                             : profile_text(profile, profile->graph.functions[function].key.name);
}

static void add_peek(struct rows *rows, const struct peek *peek, uint32_t focus)
{
    static const char *const roles[] = {
        [AS_CALLER] = "caller", [AS_SELF] = "self", [AS_CALLEE] = "callee"};

    for (const struct peek_row *row = peek->rows; row < peek->rows + peek->count; row++)
        rows_add(rows, (const struct cell[]){
                           row->has_cost ? cost_cell(peek->profile, row->cost) : cell_empty(),
                           row->calls.is_known ? cell_count(row->calls.value) : cell_empty(),
                           cell_string(roles[row->role]),
                           cell_text(name_of(peek->profile, row->function)),
                           cell_text(name_of(peek->profile, focus)),
                           row->has_cost ? basis_cell(row->is_estimated) : cell_empty(),
                       });
}

static bool can_peek(const struct profile *profile)
{
    if (profile->basis == STACK_PART)
        return true;
    if (!profile->graph.arcs.count)
        diag_error(NO_CALLS);
    else if (profile->is_filtered)
        diag_error("rows of a call graph cannot be filtered out; --focus picks its functions");
    return profile->graph.arcs.count && !profile->is_filtered;
}

void write_peek(const struct view *view, const struct profile *profile,
                const struct stack_settings *settings)
{
    const struct callgraph *graph = &profile->graph;

    const struct stack_settings focus = {.focus = settings->focus}; /* hidden frames are gone */

    if (!can_peek(profile))
        return;

    struct rows *rows = open_rows(view, profile);
    struct sort_key *order = ecalloc(graph->function_count, sizeof *order);
    struct peek peek = {.profile = profile};
    size_t count = 0;

    for (uint32_t id = 0; id < graph->function_count; id++)
        if (name_fate(&focus, name_of(profile, id)) == FRAME_KEPT)
            order[count++] =
                (struct sort_key){~count_magnitude(*callgraph_weight(graph, id)), .item = id};
    sort_keys(order, count);
    for (size_t i = 0; i < count; i++) {
        peek_at(&peek, order[i].item, settings->min_share);
        add_peek(rows, &peek, order[i].item);
    }
    rows_close(rows);
    peek_free(&peek);
    free(order);
}
