#include "asm-hot/loops.h"

/* Nodes are numbered as the region's lines; NO_LINE ends a list. */
struct flow_node {
    size_t next, previous;         /* by falling through */
    size_t target;                 /* by jumping */
    size_t first_jump, other_jump; /* the list of jumps that lead to a node */
    size_t leads_to, reached_from; /* the last header for which each was found true */
};

struct flow_graph {
    const struct line *lines;
    struct flow_node *nodes;
    size_t *queue, queued;
};

static void link_nodes(const struct flow_graph *graph, const struct region *region)
{
    const size_t count = region->end - region->first;
    size_t previous = NO_LINE;

    for (size_t i = 0; i < count; i++)
        graph->nodes[i] =
            (struct flow_node){NO_LINE, NO_LINE, NO_LINE, NO_LINE, NO_LINE, NO_LINE, NO_LINE};
    for (size_t i = 0; i < count; i++) {
        const struct line *line = &graph->lines[i];
        struct flow_node *node = &graph->nodes[i];

        if (line->type != LINE_INSTRUCTION)
            continue;
        if (previous != NO_LINE &&
            (line->place_type != PLACE_ADDRESS || line->place > graph->lines[previous].place)) {
            graph->nodes[previous].next = i;
            node->previous = previous;
        }
        if (line->target != NO_LINE) {
            node->target = line->target - region->first;
            node->other_jump = graph->nodes[node->target].first_jump;
            graph->nodes[node->target].first_jump = i;
        }
        previous = line->flow.falls_through ? i : NO_LINE;
    }
}

static void visit_backwards(struct flow_graph *graph, size_t node, size_t header)
{
    if (node != NO_LINE && node >= header && graph->nodes[node].leads_to != header) {
        graph->nodes[node].leads_to = header;
        graph->queue[graph->queued++] = node;
    }
}

static void visit_forwards(struct flow_graph *graph, size_t node, size_t header)
{
    if (node != NO_LINE && graph->nodes[node].leads_to == header &&
        graph->nodes[node].reached_from != header) {
        graph->nodes[node].reached_from = header;
        graph->queue[graph->queued++] = node;
    }
}

/* Leaves the loop's nodes in the queue; none if there is no cycle. */
static void find_body(struct flow_graph *graph, size_t header)
{
    graph->queued = 0;
    visit_backwards(graph, header, header);
    for (size_t i = 0; i < graph->queued; i++) {
        const struct flow_node *node = &graph->nodes[graph->queue[i]];

        visit_backwards(graph, node->previous, header);
        for (size_t jump = node->first_jump; jump != NO_LINE; jump = graph->nodes[jump].other_jump)
            visit_backwards(graph, jump, header);
    }
    graph->queued = 0;
    visit_forwards(graph, graph->nodes[header].next, header);
    visit_forwards(graph, graph->nodes[header].target, header);
    for (size_t i = 0; i < graph->queued; i++) {
        visit_forwards(graph, graph->nodes[graph->queue[i]].next, header);
        visit_forwards(graph, graph->nodes[graph->queue[i]].target, header);
    }
}

void loops_find(const struct asm_profile *profile, const struct region *region,
                void (*take)(const struct loop *loop, void *context), void *context)
{
    const size_t count = region->end - region->first;

    if (count == 0)
        return;

    struct flow_graph graph = {&profile->lines[region->first],
                               ecalloc(count, sizeof(struct flow_node)),
                               ecalloc(count, sizeof(size_t)), 0};

    link_nodes(&graph, region);
    for (size_t header = 0; header < count; header++) {
        if (graph.nodes[header].first_jump == NO_LINE)
            continue;

        double shares[LIMIT_EVENTS + 1] = {0};
        struct loop loop = {region, &graph.lines[header], &graph.lines[header], 0, shares};

        find_body(&graph, header);
        for (size_t i = 0; i < graph.queued; i++, loop.length++) {
            const struct line *line = &graph.lines[graph.queue[i]];

            shares_add(profile, shares, line->shares, region->weight);
            loop.last = line > loop.last ? line : loop.last;
        }
        if (loop.length)
            take(&loop, context);
    }
    free(graph.nodes);
    free(graph.queue);
}
