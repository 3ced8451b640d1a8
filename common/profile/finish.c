/* Joining a profile's tables, once all their rows are there. */
#include "profile/profile.h"

#include "base/diag.h"
#include "base/limits.h"
#include "profile/rows.h"

enum { NAMED_MEMBERS = 3 };

static void link_calls(struct profile *profile)
{
    const struct callgraph *calls = &profile->calls;
    struct callgraph *graph = &profile->graph;
    uint32_t *meant = ecalloc(calls->function_count, sizeof *meant);

    /* The file of a call may be that of inlined code. */
    for (uint32_t i = 0; i < calls->function_count; i++)
        meant[i] = callgraph_resolve(graph, calls->functions[i].key, false);
    for (uint32_t arc = 0; arc < calls->arcs.count; arc++) {
        const struct pair ends = calls->arcs.items[arc];

        callgraph_add_call(graph, (struct pair){meant[ends.first], meant[ends.second]}, calls, arc);
    }
    free(meant);
}

static void link_lines(struct profile *profile)
{
    for (uint32_t i = 0; i < tally_size(&profile->named_lines); i++) {
        struct source_line line;

        tally_key(&profile->named_lines, i, &line);
        line.function = callgraph_find(
            &profile->graph, (struct function_key){line.function, .file = line.file}, false);
        if (line.function != NO_ID)
            profile->graph.has_overflowed |=
                !tally_add(&profile->lines, KEY(line), tally_counts(&profile->named_lines, i));
    }
}

static void graph_from_stacks(struct profile *profile)
{
    const struct selection *selection = &profile->request.selection;
    const struct stack_settings folding = {.max_depth = profile->request.max_depth};
    struct stacks selected = {0};

    if (selection_is_active(selection))
        stacks_select(&selected, &profile->stacks, selection, FOCUS_AND_CALLEES,
                      profile->has_locations || profile->has_qualifiers);

    struct call_tree tree = call_tree_from_stacks(selected.width ? &selected : &profile->stacks,
                                                  &folding, SIBLINGS_BY_NAME);

    callgraph_close(&profile->graph);
    callgraph_open(&profile->graph, 1);
    call_tree_add_to_graph(&tree, &profile->graph, &profile->texts,
                           profile->has_locations ? &profile->lines : NULL,
                           profile->has_qualifiers);
    call_tree_free(&tree);
    stacks_close(&selected);
}

/* A callee without a block costs what the calls to it do. A report counts that in its (other). */
static void find_own_costs(struct profile *profile)
{
    struct callgraph *graph = &profile->graph;
    const uint32_t other = callgraph_find(
        graph, (struct function_key){.name = names_add(&profile->texts, SPAN(OTHER_NAME))}, false);
    int64_t *own = profile->own_costs = ecalloc(graph->function_count, sizeof *own);

    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        callgraph_add(graph, &own[graph->arcs.items[arc].second], callgraph_call_costs(graph, arc));
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        own[graph->arcs.items[arc].first] = 0;
    for (uint32_t i = 0; i < graph->function_count; i++) {
        if (graph->functions[i].is_listed)
            own[i] = *callgraph_self(graph, i);
        else if (other != NO_ID && other < i && own[other] > 0)
            own[other] -= own[i] < own[other] ? own[i] : own[other];
    }
    for (uint32_t i = 0; i < graph->function_count && profile->basis != STACK_PART; i++)
        callgraph_add(graph, &profile->whole, &own[i]);
}

static void finish_graph(struct profile *profile)
{
    struct callgraph *graph = &profile->graph;

    if (profile->basis == STACK_PART) {
        graph_from_stacks(profile);
    } else {
        link_calls(profile);
        link_lines(profile);
        graph->lacks_calls = !profile->is_seen[CALL_PART] || profile->is_missed[CALL_PART];
    }
    callgraph_finish(graph);
    callgraph_bound_recursion(graph);
    find_own_costs(profile);
}

/* The sum of their magnitudes must fit too, so that no part of the stacks can overflow. */
static int64_t sum_stacks(struct profile *profile)
{
    int64_t sum = 0;
    uint64_t magnitude = 0;

    for (uint32_t node = 0; node < profile->stacks.nodes.count; node++) {
        const int64_t *cost = stacks_costs(&profile->stacks, node);

        callgraph_add(&profile->graph, &sum, cost);
        profile->graph.has_overflowed |=
            __builtin_add_overflow(magnitude, count_magnitude(*cost), &magnitude) ||
            magnitude > INT64_MAX;
    }
    return sum;
}

/* Beside a call graph, stacks may be those of only some of the files, or of a few callers each. */
static bool prefers_graph(struct profile *profile, int64_t in_stacks)
{
    int64_t in_functions = 0;

    if (profile->request.need == NEEDS_GRAPH)
        return !is_about_frames(&profile->request);
    for (uint32_t i = 0; i < profile->graph.function_count; i++)
        callgraph_add(&profile->graph, &in_functions, callgraph_self(&profile->graph, i));
    if (!profile->facts.has_cut_stacks || profile->request.need != NEEDS_TREE)
        return in_stacks < in_functions && (!profile->is_filtered || !in_stacks);
    diag_warning(profile->operand.name, "its stacks were cut short, so the tree is estimated from "
                                        "the calls; record with a greater --separate-callers");
    return true;
}

bool profile_finish(struct profile *profile)
{
    const bool has_stacks = profile->is_seen[STACK_PART] && !profile->is_missed[STACK_PART];
    const bool has_functions =
        profile->is_seen[FUNCTION_PART] && !profile->is_missed[FUNCTION_PART];
    const int64_t in_stacks = sum_stacks(profile);

    if (!has_stacks && !has_functions && profile->is_seen[STACK_PART])
        profile_refuse(profile,
                       "some inputs have only stacks, and others only functions; give them apart");
    else if (!has_stacks && !has_functions && profile->is_seen[CALL_PART])
        profile_refuse(profile,
                       "calls alone have no self costs; write the table with -v functions,calls");
    if (profile->is_refused || (!has_stacks && !has_functions))
        return false;
    profile->basis =
        has_functions &&
                (!has_stacks || (profile->is_seen[CALL_PART] && prefers_graph(profile, in_stacks)))
            ? FUNCTION_PART
            : STACK_PART;
    if (profile->basis != STACK_PART && profile->request.need == NEEDS_GRAPH &&
        is_about_frames(&profile->request))
        profile_refuse(profile, "--hide, --focus and --max-depth need stacks; " HOW_TO_RECORD);
    if (profile->basis == STACK_PART && profile->has_unfiltered_stacks)
        profile_refuse(profile, "--where names a column that the stacks lack; try --match");
    if (profile->is_refused)
        return false;
    profile->measure.name = cost_name(profile->costs[profile->basis]);
    profile->whole = profile->basis == STACK_PART ? in_stacks : 0;

    const bool has_overflowed = profile->graph.has_overflowed || profile->calls.has_overflowed;

    if (!has_overflowed && (profile->basis != STACK_PART || profile->request.need == NEEDS_GRAPH))
        finish_graph(profile);
    if (has_overflowed || profile->graph.has_overflowed)
        profile_refuse(profile, BEYOND_COUNT_LIMIT);
    return !profile->is_refused;
}

struct function_name profile_function_name(const struct profile *profile, uint32_t function)
{
    const struct function_key key = profile->graph.functions[function].key;

    return (struct function_name){profile_text(profile, key.name), profile_text(profile, key.file),
                                  profile_text(profile, key.object),
                                  profile_text(profile, key.signature)};
}

uint32_t profile_find(struct profile *profile, struct function_name name, bool is_file_certain)
{
    const struct names *texts = &profile->texts;
    const struct function_key key = {.name = names_find(texts, name.name),
                                     .signature = names_find(texts, name.signature),
                                     .file = names_find(texts, name.file),
                                     .object = names_find(texts, name.object)};

    return callgraph_find(&profile->graph, key, is_file_certain);
}

static int compare_members(const void *left, const void *right, void *own_costs)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int64_t *costs = own_costs;

    return costs[a] != costs[b] ? (costs[a] > costs[b] ? -1 : 1) : (a > b) - (a < b);
}

void put_cycle_name(struct buffer *out, const struct profile *profile, uint32_t component)
{
    const struct lists *all = &profile->graph.cycles.members;
    const size_t count = list_size(all, component);
    uint32_t *members =
        memcpy(ecalloc(count, sizeof *members), list_of(all, component), count * sizeof *members);

    qsort_r(members, count, sizeof *members, compare_members, profile->own_costs);
    for (size_t i = 0; i < count && i < NAMED_MEMBERS; i++) {
        put_string(out, i ? ", " : "<cycle: ");
        put_span(out, profile_text(profile, profile->graph.functions[members[i]].key.name));
    }
    if (count > NAMED_MEMBERS)
        put_format(out, " and %zu more", count - NAMED_MEMBERS);
    put_char(out, '>');
    free(members);
}
