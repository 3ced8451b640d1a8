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

struct node_order {
    const struct gprof_node *nodes;
    int (*compare)(const struct gprof_node *a, const struct gprof_node *b);
};

static int compare_ids(const void *first, const void *second, void *context)
{
    const struct node_order *order = context;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    const int result = order->compare(&order->nodes[a], &order->nodes[b]);

    return result ? result : (a > b) - (a < b);
}

uint32_t *graph_sorted(const struct gprof_graph *graph, uint32_t count,
                       int (*compare)(const struct gprof_node *a, const struct gprof_node *b))
{
    uint32_t *ids = ecalloc(count, sizeof *ids);

    for (uint32_t i = 0; i < count; i++)
        ids[i] = i;
    qsort_r(ids, count, sizeof *ids, compare_ids, &(struct node_order){graph->nodes, compare});
    return ids;
}

static void add_functions(struct gprof_graph *graph, const struct symbols *symbols,
                          const struct selection *selection)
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

static void count_calls(struct gprof_graph *graph)
{
    const struct arcs *arcs = &graph->recording->arcs;

    for (uint32_t arc = 0; arc < arcs->count; arc++) {
        const struct pair ends = graph->arcs[arc];
        struct gprof_node *callee = &graph->nodes[ends.second],
                          *whole = graph_whole(graph, ends.second);

        if (ends.first == ends.second) {
            callee->self_calls += arcs->counts[arc];
            continue;
        }
        callee->calls += arcs->counts[arc];
        if (whole != callee)
            *(graph_is_inner(graph, arc) ? &whole->self_calls : &whole->calls) += arcs->counts[arc];
    }
}

static double fraction(const struct gprof_graph *graph, uint32_t arc,
                       const struct gprof_node *callee)
{
    return callee->calls ? (double)graph->recording->arcs.counts[arc] / (double)callee->calls : 0;
}

/* A function or cycle takes its weight from its outside callers, which already have theirs. */
static void inherit_weight(struct gprof_graph *graph, uint32_t component)
{
    const uint32_t *members = list_of(&graph->components.members, component);
    struct gprof_node *whole = graph_whole(graph, members[0]);

    whole->is_unlisted = true;
    for (uint32_t member = 0; member < list_size(&graph->components.members, component); member++) {
        for (uint32_t i = list_size(&graph->callers, members[member]); i-- > 0;) {
            const uint32_t arc = list_of(&graph->callers, members[member])[i];
            const struct gprof_node *caller = &graph->nodes[graph->arcs[arc].first];

            if (!graph_is_inner(graph, arc)) {
                whole->is_unlisted &= caller->is_unlisted;
                whole->weight += caller->weight * fraction(graph, arc, whole);
            }
        }
    }
}

static void weigh(struct gprof_graph *graph, const struct selection *selection,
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

    for (uint32_t i = list_size(&graph->callees, function); i-- > 0 && caller->weight > 0;) {
        const uint32_t arc = list_of(&graph->callees, function)[i];
        const struct gprof_node *callee = graph_whole(graph, graph->arcs[arc].second);

        if (callee == whole || graph->nodes[graph->arcs[arc].second].weight <= 0)
            continue;

        const double self = callee->samples * fraction(graph, arc, callee);
        const double children = callee->child_samples * fraction(graph, arc, callee);

        graph->shares[arc] = (struct share){self * caller->weight, children * caller->weight};
        caller->child_samples += self + children;
        caller->children += caller->weight * (self + children);
        if (whole != caller) {
            whole->child_samples += self + children;
            whole->children += caller->weight * (self + children);
        }
    }
}

static void propagate(struct gprof_graph *graph, const struct selection *selection)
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

static int compare_totals(const struct gprof_node *a, const struct gprof_node *b)
{
    const double difference = (a->self + a->children) - (b->self + b->children);

    if (difference < 0 || difference > 0)
        return difference < 0 ? 1 : -1;
    if (!a->name || !b->name)
        return !b->name - !a->name;
    if ((a->name[0] == '_') != (b->name[0] == '_'))
        return a->name[0] == '_' ? 1 : -1;
    if (a->calls != b->calls)
        return a->calls < b->calls ? 1 : -1;
    return strcmp(a->name, b->name);
}

void graph_build(struct gprof_graph *graph, const struct recording *recording,
                 const struct executable *executable, const struct selection *selection)
{
    const struct symbols *symbols = &executable->symbols;
    const struct arcs *arcs = &recording->arcs;
    const size_t count = symbols->count + (executable->rule == SYMBOLS_ALL);

    *graph = (struct gprof_graph){
        .recording = recording,
        .rule = executable->rule,
        .function_count = (uint32_t)count,
        .arcs = arcs->ends,
        .shares = ecalloc(arcs->count, sizeof *graph->shares),
        .callers = arcs_by_callee(count, arcs->ends, arcs->count),
        .callees = arcs_by_caller(count, arcs->ends, arcs->count),
        .components = components_find(count, arcs->ends, arcs->count),
    };
    add_functions(graph, symbols, selection);
    credit_samples(graph, symbols);
    add_cycles(graph);
    count_calls(graph);
    propagate(graph, selection);
    graph->by_total = graph_sorted(graph, graph->node_count, compare_totals);
    for (uint32_t i = 0; i < graph->node_count; i++)
        graph->nodes[graph->by_total[i]].index = i + 1;
}

void graph_free(struct gprof_graph *graph)
{
    free(graph->nodes);
    free(graph->shares);
    lists_free(&graph->callers);
    lists_free(&graph->callees);
    components_free(&graph->components);
    free(graph->cycle_heads);
    free(graph->by_total);
    free(graph->credits);
}
