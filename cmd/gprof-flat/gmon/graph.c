#include "gprof-flat/gmon/graph.h"

#include "collections/sort.h"

const uint32_t *graph_members(const struct gprof_graph *graph, uint32_t cycle, uint32_t *count)
{
    const uint32_t component = graph->components.of_node[graph->cycle_heads[cycle - 1]];

    *count = list_size(&graph->components.members, component);
    return list_of(&graph->components.members, component);
}

bool node_has_row(const struct gprof_node *node, bool with_unused)
{
    return !node->has_no_row && (with_unused || node->calls || node->samples > 0);
}

bool node_has_entry(const struct gprof_node *node, bool with_unused)
{
    return !node->is_unlisted &&
           (with_unused || node->calls || node->self_calls || node->self + node->children > 0);
}

bool graph_shows(const struct gprof_graph *graph, uint32_t id, bool with_unused)
{
    return id >= graph->function_count || with_unused || graph->nodes[id].samples > 0 ||
           links_begin(&graph->callers, id) != links_end(&graph->callers, id) ||
           links_begin(&graph->callees, id) != links_end(&graph->callees, id);
}

static void add_functions(struct gprof_graph *graph, const struct symbols *symbols,
                          const struct symspec_selection *selection)
{
    /* Each cycle has at least two members. */
    graph->nodes = ecalloc(graph->function_count + graph->function_count / 2, sizeof *graph->nodes);
    for (size_t i = 0; i < graph->function_count; i++) {
        struct gprof_node *node = &graph->nodes[i];

        node->name = i < symbols->count ? symbols->items[i].name : OTHER_NAME;
        node->has_no_row = !is_chosen(selection, selection->functions[i], CHOICE_FLAT, false);
    }
}

/* Cycles are numbered by the addresses of their heads. */
static void add_cycles(struct gprof_graph *graph)
{
    const struct components *components = &graph->components;
    uint32_t cycle = 0, count;

    graph->cycle_heads = ecalloc(graph->function_count / 2, sizeof *graph->cycle_heads);
    for (uint32_t head = 0; head < graph->function_count; head++) {
        if (!is_in_cycle(components, head) ||
            *list_of(&components->members, components->of_node[head]) != head)
            continue;
        graph->cycle_heads[cycle++] = head;

        struct gprof_node *whole = &graph->nodes[graph->function_count + cycle - 1];
        const uint32_t *members = graph_members(graph, cycle, &count);

        whole->cycle = cycle;
        for (uint32_t i = 0; i < count; i++)
            graph->nodes[members[i]].cycle = cycle;
    }
    graph->node_count = graph->function_count + cycle;
}

static void count_calls(struct gprof_graph *graph, uint32_t function)
{
    struct gprof_node *node = &graph->nodes[function], *whole = graph_whole(graph, function);

    for (const struct link *caller = links_begin(&graph->callers, function);
         caller < links_end(&graph->callers, function); caller++) {
        *(caller->function == function ? &node->self_calls : &node->calls) += caller->count;
        if (whole != node && caller->function != function)
            *(graph_is_inner(graph, caller->function, function) ? &whole->self_calls
                                                                : &whole->calls) += caller->count;
    }
}

/* A function or cycle takes its weight from its outside callers, which already have theirs. */
static void inherit_weight(struct gprof_graph *graph, uint32_t component)
{
    const uint32_t *members = list_of(&graph->components.members, component);
    struct gprof_node *whole = graph_whole(graph, members[0]);
    bool is_unlisted = true;
    double weight = 0;

    for (uint32_t i = 0; i < list_size(&graph->components.members, component); i++) {
        for (const struct link *link = links_end(&graph->callers, members[i]);
             link > links_begin(&graph->callers, members[i]);) {
            const struct gprof_node *caller = &graph->nodes[(--link)->function];

            if (graph_whole(graph, link->function) != whole) {
                is_unlisted &= caller->is_unlisted;
                weight += caller->weight * call_fraction(whole, link->count);
            }
        }
    }
    whole->is_unlisted = is_unlisted;
    whole->weight = weight;
}

static void weigh(struct gprof_graph *graph, const struct symspec_selection *selection,
                  const struct sort_key *callees_first)
{
    for (uint32_t i = graph->function_count; i-- > 0;) {
        const struct sort_key *place = &callees_first[i];
        struct gprof_node *node = &graph->nodes[place->item];

        if (i + 1 == graph->function_count || place->major != place[1].major)
            inherit_weight(graph, (uint32_t)place->major);

        const struct gprof_node *whole = graph_whole(graph, place->item);
        const struct marks marks = selection->functions[place->item];

        if (is_chosen(selection, marks, CHOICE_TIME, whole->weight > 0))
            node->weight = whole->weight > 0 ? whole->weight : 1;
        else
            node->weight = 0;
        node->is_unlisted = !is_chosen(selection, marks, CHOICE_GRAPH, !whole->is_unlisted);
        node->self = node->samples * node->weight;
        graph->graph_total += node->self;
    }
}

static void sum_cycle(struct gprof_graph *graph, uint32_t cycle)
{
    uint32_t count;
    const uint32_t *members = graph_members(graph, cycle, &count);
    struct gprof_node *whole = graph_whole(graph, members[0]);

    for (uint32_t i = 0; i < count; i++)
        if (graph->nodes[members[i]].weight > 0)
            whole->samples += graph->nodes[members[i]].samples;
    whole->self = whole->weight * whole->samples;
}

static void collect_time(struct gprof_graph *graph, uint32_t function)
{
    struct gprof_node *caller = &graph->nodes[function], *whole = graph_whole(graph, function);

    for (const struct link *link = links_end(&graph->callees, function);
         link > links_begin(&graph->callees, function) && caller->weight > 0;) {
        if (graph_is_inner(graph, function, (--link)->function))
            continue;

        const struct share share = graph_share(graph, link->function, link->count, 1);
        const double samples = share.self + share.children;

        caller->child_samples += samples;
        caller->children += caller->weight * samples;
        if (whole != caller) {
            whole->child_samples += samples;
            whole->children += caller->weight * samples;
        }
    }
}

static void propagate(struct gprof_graph *graph, const struct symspec_selection *selection)
{
    struct sort_key *callees_first = ecalloc(graph->function_count, sizeof *callees_first);

    for (uint32_t i = 0; i < graph->function_count; i++)
        callees_first[i] = (struct sort_key){.major = graph->components.of_node[i], .item = i};
    sort_keys(callees_first, graph->function_count);
    weigh(graph, selection, callees_first);
    for (uint32_t cycle = 1; cycle <= graph->node_count - graph->function_count; cycle++)
        sum_cycle(graph, cycle);
    for (uint32_t i = 0; i < graph->function_count; i++)
        collect_time(graph, callees_first[i].item);
    free(callees_first);
}

static int compare_names(const void *first, const void *second, void *names)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    const int order = strcmp(((const char **)names)[a], ((const char **)names)[b]);

    return order ? order : (a > b) - (a < b);
}

static void sort_by_name(struct gprof_graph *graph)
{
    const char **names = ecalloc(graph->node_count, sizeof *names);

    graph->by_name = ecalloc(graph->node_count, sizeof *graph->by_name);
    for (uint32_t id = 0; id < graph->node_count; id++) {
        graph->by_name[id] = id;
        names[id] = graph->nodes[id].name;
    }
    qsort_r(graph->by_name, graph->function_count, sizeof *graph->by_name, compare_names, names);
    free(names);
}

/* Of equal times, cycles come first, and names with an underscore last; then calls decide. */
static void sort_by_total(struct gprof_graph *graph)
{
    struct sort_key *order = ecalloc(graph->node_count, sizeof *order);

    for (uint32_t i = 0; i < graph->node_count; i++) {
        const struct gprof_node *node = &graph->nodes[graph->by_name[i]];

        order[i] =
            (struct sort_key){~key_of_double(node->self + node->children), 0, graph->by_name[i]};
        if (node->name)
            order[i].minor =
                (uint64_t)(node->name[0] == '_') << 63 | (uint64_t)(INT64_MAX - node->calls);
    }
    sort_keys(order, graph->node_count);
    graph->by_total = ecalloc(graph->node_count, sizeof *graph->by_total);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        graph->by_total[i] = order[i].item;
        graph->nodes[order[i].item].index = i + 1;
    }
    free(order);
}

static struct links find_links(const struct arcs *arcs, size_t function_count, bool to_callers)
{
    const struct lists lists =
        (to_callers ? arcs_by_callee : arcs_by_caller)(function_count, arcs->ends, arcs->count);
    const struct links links = {lists.starts, ecalloc(arcs->count, sizeof *links.items)};

    for (size_t i = 0; i < arcs->count; i++) {
        const uint32_t arc = lists.items[i];

        links.items[i] = (struct link){to_callers ? arcs->ends[arc].first : arcs->ends[arc].second,
                                       arcs->counts[arc]};
    }
    free(lists.items);
    return links;
}

void graph_build(struct gprof_graph *graph, const struct gmon_recording *recording,
                 const struct executable *executable, const struct symspec_selection *selection)
{
    const struct symbols *symbols = &executable->symbols;
    const struct arcs *arcs = &recording->arcs;
    const size_t count = symbols->count + (executable->rule == SYMBOLS_ALL);

    *graph = (struct gprof_graph){
        .recording = recording,
        .rule = executable->rule,
        .function_count = (uint32_t)count,
        .components = components_find(count, arcs->ends, arcs->count),
        .callers = find_links(arcs, count, true),
        .callees = find_links(arcs, count, false),
    };
    add_functions(graph, symbols, selection);
    credit_samples(graph, symbols);
    add_cycles(graph);
    for (uint32_t function = 0; function < count; function++)
        count_calls(graph, function);
    propagate(graph, selection);
    sort_by_name(graph);
    sort_by_total(graph);
}

void graph_free(struct gprof_graph *graph)
{
    free(graph->nodes);
    free(graph->callers.starts);
    free(graph->callers.items);
    free(graph->callees.starts);
    free(graph->callees.items);
    components_free(&graph->components);
    free(graph->cycle_heads);
    free(graph->by_total);
    free(graph->by_name);
    free(graph->credits);
}
