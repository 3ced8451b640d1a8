#include "dmt-html/model/flames.h"

#include "analysis/change.h"
#include "text/number.h"

/* A bare name gets its file and object from its row, so that a search finds both alike. */
static struct flame_function describe(struct span frame, void *context)
{
    struct chapter *chapter = context;
    const struct function_index *index = &chapter->first->index;
    struct function_name name = function_name_of(frame);
    const uint32_t function = index_find(index, name, true),
                   cycle = names_find(&index->cycles, frame);
    const uint32_t number = cycle != NO_ID ? cycle : chapter_number(chapter, name);

    if (function != NO_ID && index->entries[function].row)
        name = name_in_row(index->entries[function].row,
                           name_columns(&chapter->first->function_rows.sheet->header, "function"));
    chapter->anchor.size = 0;
    if (number != NO_ID) {
        put_string(&chapter->anchor, chapter->prefix);
        put_string(&chapter->anchor, cycle != NO_ID ? "cycle" : "m");
        put_integer(&chapter->anchor, number, 0);
    }
    return (struct flame_function){name.name, name.file, name.object, name.signature,
                                   buffer_span(&chapter->anchor)};
}

/* Two scopes to draw against each other, or one. */
struct flame_job {
    struct chapter *chapter;
    struct page_scope *scope, *old;
    struct stack_settings settings;
    bool normalizes;
};

static void scale_cost(int64_t *cost, const struct call_tree *tree)
{
    struct decimal scaled = {*cost, 0};

    if (rescale(&scaled, (struct decimal){tree->old_total, 0}, (struct decimal){tree->total, 0}))
        *cost = scaled.units;
}

static void normalize(struct call_tree *tree)
{
    for (size_t i = 0; i < tree->count && tree->old_total; i++) {
        scale_cost(&tree->old[i].self, tree);
        scale_cost(&tree->old[i].inclusive, tree);
    }
    tree->old_total = tree->total;
}

static bool grow_tree(struct call_tree *tree, const struct flame_job *job,
                      enum tree_direction direction)
{
    const struct page_scope *scope = job->scope, *old = job->old;
    struct profile *profile = direction == TOP_DOWN ? scope->down : scope->up;
    struct profile *other = !old ? NULL : direction == TOP_DOWN ? old->down : old->up;
    const struct tree_request request = flame_request(direction, &job->settings);
    struct decimal whole = cell_number(&scope->total);

    if (!profile || (old && !other) ||
        !(old ? profile_tree_against(tree, profile, other, &request)
              : profile_tree(tree, profile, &request)))
        return false;
    if (job->normalizes)
        normalize(tree);
    if (is_same_cost(scope->cost, profile->measure.name) &&
        decimal_widen(&whole, profile->measure.scale) && whole.scale == profile->measure.scale &&
        whole.units > tree->whole)
        tree->whole = whole.units;
    return true;
}

/* Where the tree lacks its small frames, a search counts them by the call graph. */
static struct flame_total *list_totals(const struct flame_job *job, struct arena *frames,
                                       size_t *count)
{
    const struct page_scope *scope = job->scope;
    const bool is_estimate = scope->down == &scope->graph;

    *count = 0;
    if (job->old || scope->index.profile != &scope->graph ||
        !(is_estimate || (scope->folded && !selection_is_active(&scope->stacks.request.selection))))
        return NULL;

    struct flame_total *totals = list_estimate_totals(&scope->graph, count);
    struct buffer frame = {0};

    for (uint32_t i = 0; i < *count && (is_estimate || scope->stacks.has_qualifiers); i++) {
        frame.size = 0;
        put_qualified_frame(&frame, profile_function_name(&scope->graph, i));
        totals[i].frame = arena_copy(frames, buffer_span(&frame));
    }
    buffer_free(&frame);
    return totals;
}

static void put_graph(const struct flame_job *job, struct flame flame)
{
    struct arena frames = {0};
    struct flame_total *totals = list_totals(job, &frames, &flame.total_count);

    flame.totals = totals;
    put_flame_graph(&job->scope->flame, &job->chapter->flame_names, &flame);
    free(totals);
    arena_free(&frames);
}

static void draw(struct flame_job job, size_t most_bytes)
{
    struct flame_names *names = &job.chapter->flame_names;
    struct call_tree down, up;

    if (!job.scope->down || job.scope->has_negative_costs ||
        (job.old && job.old->has_negative_costs))
        return;
    names->describe = describe;
    names->context = job.chapter;
    /* The loader has applied these two. */
    job.settings.hide = job.settings.focus = NULL;
    job.settings.has_qualifiers = job.scope->qualifies_frames;

    const bool has_up = grow_tree(&up, &job, BOTTOM_UP);

    if (grow_tree(&down, &job, TOP_DOWN)) {
        if (down.total || down.old_total)
            put_graph(&job, (struct flame){&down, has_up ? &up : NULL, job.scope->down->measure,
                                           job.settings, .most_bytes = most_bytes});
        call_tree_free(&down);
    }
    if (has_up)
        call_tree_free(&up);
}

/* The first scope may take most. Each of the others shares what is left with those after it. */
void draw_flames(struct chapter *chapter, const struct stack_settings *settings, size_t most_bytes)
{
    size_t waiting = chapter->chosen_count - 1, used;

    draw((struct flame_job){chapter, chapter->first, .settings = *settings}, most_bytes / 4 * 3);
    used = chapter->first->flame.size;
    for (size_t i = 0; i < chapter->chosen_count; i++) {
        struct page_scope *scope = chapter->chosen[i];
        const size_t taken =
            used + chapter->flame_names.json.size + chapter->flame_names.places_json.size;

        if (scope == chapter->first)
            continue;
        draw((struct flame_job){chapter, scope, .settings = *settings},
             (taken < most_bytes ? most_bytes - taken : 0) / waiting--);
        used += scope->flame.size;
    }
}

void draw_differential_flame(struct chapter *chapter, struct page_scope *old,
                             const struct stack_settings *settings, bool normalizes)
{
    draw((struct flame_job){chapter, chapter->first, old, *settings, normalizes},
         BYTES_OF_FLAMES / 2);
}
