#include "dmt-html/model/scope.h"

#include "text/lex.h"

#include <math.h>

struct page_scope *scope_open(uint32_t id, struct span label, bool qualifies_frames)
{
    const struct profile_request request = {
        .need = NEEDS_GRAPH, .wants_objects = true, .is_optional = true};
    struct page_scope *scope = ecalloc(1, sizeof *scope);

    scope->id = id;
    scope->label = label;
    profile_open(&scope->graph, request);
    profile_open(&scope->stacks, request);
    line_table_open(&scope->lines, NULL);
    scope->qualifies_frames = qualifies_frames;
    scope->lines.is_optional = true;
    scope->relays[TO_GRAPH].sink = &scope->graph.sink;
    scope->relays[TO_STACKS].sink = &scope->stacks.sink;
    scope->relays[TO_LINES].sink = &scope->lines.sink;
    return scope;
}

void scope_close(struct page_scope *scope)
{
    index_close(&scope->index);
    profile_close(&scope->graph);
    profile_close(&scope->stacks);
    line_table_close(&scope->lines);
    if (scope->derived)
        sheet_close(scope->derived);
    free(scope->function_rows.rows);
    free(scope->line_rows.rows);
    buffer_free(&scope->flame);
    free(scope);
}

double scope_weight(const struct page_scope *scope)
{
    return fmax(scope->relays[TO_GRAPH].cost, scope->relays[TO_STACKS].cost);
}

static bool finish(struct profile *profile)
{
    const bool is_usable = profile_finish(profile);

    if (profile->graph.has_overflowed || profile->calls.has_overflowed)
        report_overflow();
    return is_usable;
}

/* What the stacks are worth, beside a table of functions. */
struct stack_survey {
    int64_t total, other;
    bool has_callers, has_negative_costs;
};

static struct stack_survey survey_stacks(const struct stacks *stacks)
{
    const uint32_t other = names_find(&stacks->frames, SPAN(OTHER_NAME));
    struct stack_survey survey = {0};

    for (uint32_t node = STACKS_ROOT + 1; node < stacks->nodes.count; node++) {
        const int64_t cost = *stacks_costs(stacks, node);

        count_add(&survey.total, cost);
        count_add(&survey.other, stacks->nodes.items[node].second == other ? cost : 0);
        survey.has_callers |= stacks->nodes.items[node].first != STACKS_ROOT;
        survey.has_negative_costs |= cost < 0;
    }
    return survey;
}

static bool has_negative_costs(const struct profile *profile)
{
    const struct callgraph *graph = &profile->graph;
    bool has_any = false;

    for (uint32_t function = 0; function < graph->function_count; function++)
        has_any |= profile->own_costs[function] < 0;
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        has_any |= *callgraph_call_costs(graph, arc) < 0;
    return has_any;
}

static int64_t cost_of_other(struct profile *profile)
{
    const uint32_t other =
        profile_find(profile, (struct function_name){.name = SPAN(OTHER_NAME)}, false);

    return other == NO_ID ? 0 : *callgraph_self(&profile->graph, other);
}

/* Each function as a stack of its own. */
static void flatten(struct page_scope *scope)
{
    const struct profile *graph = &scope->graph;
    struct profile *flat = &scope->stacks;
    struct header header = {0};
    struct buffer frame = {0};

    header_add(&header, span_of(graph->costs[FUNCTION_PART]));
    header_add(&header, SPAN("stack"));
    profile_begin_table(flat, &header, SPAN(""));
    for (uint32_t function = 0; function < graph->graph.function_count; function++) {
        const struct function_name name = profile_function_name(graph, function);

        frame.size = 0;
        put_qualified_frame(
            &frame, scope->qualifies_frames ? name : (struct function_name){.name = name.name});

        const struct cell cells[] = {
            cell_decimal((struct decimal){graph->own_costs[function], graph->measure.scale}),
            cell_stack(buffer_span(&frame))};

        profile_add_row(flat, cells, cells);
    }
    header_free(&header);
    buffer_free(&frame);
}

/*
 * Whole stacks know more than a table of calls without counts: which namesake is meant, and the
 * callers in a heap. Functions without an inclusive cost may not be those of the stacks, though.
 */
static bool stacks_know_more(const struct page_scope *scope, struct stack_survey survey)
{
    const struct header *header = &scope->function_rows.sheet->header;

    return survey.has_callers && !scope->folded && survey.total == scope->graph.whole &&
           header_inclusive(header, NULL) != NO_COLUMN && !header_has(header, "calls");
}

/* Chooses what each flame graph is made of. Returns the profile that has the functions, or NULL. */
static struct profile *join_profiles(struct page_scope *scope, bool has_cut_stacks)
{
    struct profile *graph = &scope->graph, *stacks = &scope->stacks;

    profile_rescale(graph, stacks->measure.scale);
    profile_rescale(stacks, graph->measure.scale);

    const struct stack_survey survey = survey_stacks(&stacks->stacks);
    const bool has_functions = finish(graph), has_calls = has_functions && graph->graph.arcs.count;

    scope->has_negative_costs =
        survey.has_negative_costs || (has_functions && has_negative_costs(graph));
    if (has_functions && survey.other > cost_of_other(graph))
        scope->folded = survey.other;
    scope->is_flat = has_functions && !has_calls && !stacks->is_seen[STACK_PART];
    if (scope->is_flat)
        flatten(scope);
    if (has_functions && !stacks_know_more(scope, survey))
        stacks->request.need = NEEDS_STACKS;

    for (size_t i = 0; i < stacks->stacks.frames.count; i++)
        stacks->has_qualifiers |=
            span_find_byte(stacks->stacks.frames.items[i], LOCATION_SEPARATOR) != NULL;

    const bool has_stacks = finish(stacks);

    if (has_stacks && !(has_calls && (has_cut_stacks || stacks->whole < graph->whole)))
        scope->down = stacks;
    else if (has_calls)
        scope->down = graph;
    /* Folded stacks lack their innermost frames, which is where a bottom-up graph starts. */
    scope->up = !scope->folded ? scope->down : has_calls ? graph : NULL;
    if (scope->is_flat)
        scope->up = NULL;
    return has_stacks && stacks->request.need == NEEDS_GRAPH ? stacks
           : has_functions                                   ? graph
                                                             : NULL;
}

#define DERIVED_COLUMNS "self_COST incl_COST function signature file object"

/* Classes and methods come from the whole profile's row, if it has them. */
static void derive_rows(struct page_scope *scope, const struct profile *profile,
                        const struct page_scope *whole, const struct filter_settings *settings)
{
    const struct slice *known = whole && whole->index.count ? &whole->function_rows : NULL;
    const bool has_classes = slice_has(known, "class method");
    const int class = has_classes ? slice_column(known, "class") : NO_COLUMN;
    const int method = has_classes ? slice_column(known, "method") : NO_COLUMN;
    struct header header = header_for_cost(
        has_classes ? DERIVED_COLUMNS " class method" : DERIVED_COLUMNS, profile->measure.name);
    struct filter filter;

    scope->function_rows.sheet = scope->derived = sheet_open(&header);
    filter_open(&filter, settings, &header);
    for (uint32_t function = 0; function < profile->graph.function_count; function++) {
        const struct function_name name = profile_function_name(profile, function);
        const uint32_t same = has_classes ? profile_find(whole->index.profile, name, true) : NO_ID;
        const struct cell *row = same == NO_ID ? NULL : whole->index.entries[same].row;
        const struct cell cells[] = {
            cell_decimal((struct decimal){*callgraph_self(&profile->graph, function),
                                          profile->measure.scale}),
            cell_decimal((struct decimal){*callgraph_inclusive(&profile->graph, function),
                                          profile->measure.scale}),
            cell_text(name.name),
            cell_text(name.signature),
            cell_text(name.file),
            cell_text(name.object),
            row ? row[class] : cell_empty(),
            row ? row[method] : cell_empty()};

        if (filter_keeps(&filter, cells))
            slice_add(&scope->function_rows, sheet_add(scope->derived, cells));
    }
    filter_close(&filter);
    header_free(&header);
}

/* In a trace's tables it is the caller of all, and in its stacks only their own time. */
static void widen_toplevel(struct profile *profile)
{
    const uint32_t toplevel =
        profile_find(profile, (struct function_name){.name = SPAN(TOPLEVEL_NAME)}, false);

    if (toplevel != NO_ID)
        *callgraph_inclusive(&profile->graph, toplevel) = profile->whole;
}

void scope_finish(struct page_scope *scope, const struct page_scope *whole,
                  const struct settings *settings, bool has_cut_stacks)
{
    struct profile *profile = join_profiles(scope, has_cut_stacks);

    scope->is_finished = true;
    scope->stacks.request.selection =
        (struct selection){.match = settings->filter.match, .exclude = settings->filter.exclude};
    if (whole && whole->folded) {
        scope->folded = survey_stacks(&scope->stacks.stacks).other;
        scope->up = scope->folded ? NULL : scope->up;
    }
    if (profile == &scope->stacks)
        widen_toplevel(profile);
    if (profile && !scope->function_rows.sheet)
        derive_rows(scope, profile, whole, &settings->filter);
    slice_sort(&scope->function_rows, 0);
    slice_sort(&scope->line_rows, 0);
    scope->cost = scope->function_rows.sheet ? slice_cost(&scope->function_rows) : NULL;
    if (!profile)
        return;
    scope->cost = profile->costs[profile->basis];
    if (!scope->has_negative_costs)
        scope->total = cell_decimal((struct decimal){profile->whole, profile->measure.scale});
    index_open(&scope->index, profile, &scope->function_rows, &settings->filter);
    if (line_table_finish(&scope->lines) && is_same_cost(scope->lines.cost, scope->cost))
        index_add_lines(&scope->index, &scope->lines);
    if (scope->down == &scope->graph)
        index_add_cycles(&scope->index);
}
