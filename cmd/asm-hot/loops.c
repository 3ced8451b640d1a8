/*
 * Let the lines appear one by one from the bottom. A line heads a loop if cycles close as it does,
 * and the loop is its strongly connected component then. Halving the lines again and again finds
 * where each edge joins a cycle, in O(n log n) however the loops nest (Tarjan, 1983).
 */
#include "asm-hot/loops.h"

#include "profile/cycles.h"

/* A line of the region. The header of a loop stands for all of its lines, and holds their sums. */
struct control_node {
    uint32_t header;
    uint32_t last;
    uint32_t number; /* in the graph being searched, or NO_ID */
    int64_t length;
};

struct flow_graph {
    const struct asm_profile *profile;
    const struct region *region;
    struct control_node *nodes;
    double *shares; /* a row for each node */
    void (*take)(const struct loop *loop, void *context);
    void *context;
};

static double *shares_of(const struct flow_graph *graph, uint32_t node)
{
    return &graph->shares[node * (graph->profile->event_count + 1)];
}

/* Falling through and jumping. `edges` has room for two a line. */
static size_t find_edges(const struct line *lines, const struct region *region, struct pair *edges)
{
    size_t count = 0;

    for (uint32_t i = 0, previous = NO_ID; i < region->end - region->first; i++) {
        if (lines[i].type != LINE_INSTRUCTION)
            continue;
        if (previous != NO_ID &&
            (lines[i].place_type != PLACE_ADDRESS || lines[i].place > lines[previous].place))
            edges[count++] = (struct pair){previous, i};
        if (lines[i].target != NO_LINE)
            edges[count++] = (struct pair){i, (uint32_t)(lines[i].target - region->first)};
        previous = lines[i].flow.falls_through ? i : NO_ID;
    }
    return count;
}

/* The header of the outermost loop so far around the node, or else the node. */
static uint32_t outermost(struct control_node *nodes, uint32_t node)
{
    while (nodes[node].header != node)
        node = nodes[node].header = nodes[nodes[node].header].header;
    return node;
}

static uint32_t number_node(struct control_node *nodes, uint32_t node, uint32_t *count)
{
    struct control_node *header = &nodes[outermost(nodes, node)];

    if (header->number == NO_ID)
        header->number = (*count)++;
    return header->number;
}

/* Moves to the front the edges that are on a cycle among the lines from `top` down; counts them. */
static size_t select_cyclic(struct control_node *nodes, struct pair *edges, size_t count,
                            uint32_t top)
{
    struct pair *arcs = ecalloc(count, sizeof *arcs);
    uint32_t node_count = 1; /* an edge that is not yet there is an arc from 0 to 0 */
    size_t selected = 0;

    for (size_t i = 0; i < count; i++) {
        if (edges[i].first >= top && edges[i].second >= top) {
            arcs[i].first = number_node(nodes, edges[i].first, &node_count);
            arcs[i].second = number_node(nodes, edges[i].second, &node_count);
        }
    }

    struct components components = components_find(node_count, arcs, count);

    for (size_t i = 0; i < count; i++) {
        const struct pair edge = edges[i];

        nodes[outermost(nodes, edge.first)].number = NO_ID;
        nodes[outermost(nodes, edge.second)].number = NO_ID;
        if (arcs[i].first &&
            components.of_node[arcs[i].first] == components.of_node[arcs[i].second]) {
            edges[i] = edges[selected];
            edges[selected++] = edge;
        }
    }
    components_free(&components);
    free(arcs);
    return selected;
}

/* The edges are those that join a cycle as the header appears. */
static void close_loop(const struct flow_graph *graph, uint32_t header, const struct pair *edges,
                       size_t count)
{
    const struct line *lines = &graph->profile->lines[graph->region->first];
    struct control_node *loop = &graph->nodes[header];

    for (size_t i = 0; i < count; i++) {
        const uint32_t id = outermost(graph->nodes, edges[i].first);
        struct control_node *part = &graph->nodes[id];

        if (part == loop)
            continue;
        part->header = header;
        loop->length += part->length;
        loop->last = part->last > loop->last ? part->last : loop->last;
        shares_add(graph->profile, shares_of(graph, header), shares_of(graph, id), 1);
    }
    graph->take(&(struct loop){graph->region, &lines[header], &lines[loop->last], loop->length,
                               shares_of(graph, header)},
                graph->context);
}

/* Each of the edges joins a cycle as one of the lines from `top` to `bottom` appears. */
/* NOLINTNEXTLINE(misc-no-recursion): the range is halved */
static void close_loops(const struct flow_graph *graph, uint32_t top, uint32_t bottom,
                        struct pair *edges, size_t count)
{
    if (count && top == bottom) {
        close_loop(graph, top, edges, count);
    } else if (count) {
        const uint32_t middle = bottom - (bottom - top) / 2;
        const size_t inner = select_cyclic(graph->nodes, edges, count, middle);

        close_loops(graph, middle, bottom, edges, inner);
        close_loops(graph, top, middle - 1, edges + inner, count - inner);
    }
}

void loops_find(const struct asm_profile *profile, const struct region *region,
                void (*take)(const struct loop *loop, void *context), void *context)
{
    const uint32_t count = (uint32_t)(region->end - region->first);

    if (count == 0)
        return;

    const struct line *lines = &profile->lines[region->first];
    struct pair *edges = ecalloc(count, 2 * sizeof *edges);
    const struct flow_graph graph = {profile,
                                     region,
                                     ecalloc(count, sizeof *graph.nodes),
                                     ecalloc(count, (profile->event_count + 1) * sizeof(double)),
                                     take,
                                     context};

    for (uint32_t i = 0; i < count; i++) {
        graph.nodes[i] = (struct control_node){i, i, NO_ID, 1};
        shares_add(profile, shares_of(&graph, i), lines[i].shares, region->weight);
    }
    close_loops(&graph, 0, count - 1, edges,
                select_cyclic(graph.nodes, edges, find_edges(lines, region, edges), 0));
    free(graph.nodes);
    free(graph.shares);
    free(edges);
}
