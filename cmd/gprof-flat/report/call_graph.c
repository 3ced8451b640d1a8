/* The call graph is nearly all of a large report, so runs of entries are laid out in parallel. */
#include "gprof-flat/request.h"

#include "base/jobs.h"
#include "collections/sort.h"
#include "gprof-flat/report/layout.h"
#include "io/output.h"

#include <inttypes.h>

enum { ENTRIES_PER_JOB = 128 };

struct entry_writer {
    const struct gprof_graph *graph;
    const struct span *labels; /* by node; each ends in a newline */
    double rate;               /* 0 without a histogram, which makes every time NaN, as in gprof */
    bool with_unused;
    uint32_t first; /* of its entries, in by_total */

    struct buffer text;
    struct graph_line *lines; /* of one entry's callers or callees */
    struct sort_key *order;
    size_t line_capacity, order_capacity;
};

static void put_node(struct entry_writer *writer, uint32_t id, enum graph_line_kind kind)
{
    const struct gprof_node *node = &writer->graph->nodes[id];
    const double total = writer->graph->graph_total > 0 ? writer->graph->graph_total : 1;
    const bool is_counted = node->calls || node->self_calls || kind == GRAPH_MEMBER || !node->name;

    put_graph_figures(&writer->text,
                      &(struct graph_line){kind, node->index,
                                           100 * (node->self + node->children) / total,
                                           node->self / writer->rate, node->children / writer->rate,
                                           is_counted ? node->calls : UNCOUNTED, node->self_calls});
    put_span(&writer->text, writer->labels[id]);
}

/* Returns its rank: self calls are lowest, then those within a cycle, then the rest by time. */
static uint64_t describe_arc(const struct entry_writer *writer, uint32_t caller, uint32_t callee,
                             int64_t count, struct graph_line *line)
{
    const struct gprof_graph *graph = writer->graph;

    if (graph_is_inner(graph, caller, callee)) {
        *line = (struct graph_line){.kind = GRAPH_INNER, .calls = count};
        return caller != callee;
    }

    const struct share share = graph_share(graph, callee, count, graph->nodes[caller].weight);

    *line = (struct graph_line){.kind = GRAPH_ARC,
                                .self = share.self / writer->rate,
                                .children = share.children / writer->rate,
                                .calls = count,
                                .more_calls = graph_whole(graph, callee)->calls};
    return 2 + key_of_double(share.self + share.children);
}

/* Callers rise in rank toward the function's own line, and callees fall from it. */
static void put_arcs(struct entry_writer *writer, uint32_t function, bool are_callers)
{
    const struct links *all = are_callers ? &writer->graph->callers : &writer->graph->callees;
    const struct link *links = links_begin(all, function);
    const size_t count = (size_t)(links_end(all, function) - links);
    const uint64_t flip = are_callers ? 0 : UINT64_MAX;

    RESERVE(writer->order, writer->order_capacity, count);
    RESERVE(writer->lines, writer->line_capacity, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = links[i].function;
        const uint64_t rank =
            describe_arc(writer, are_callers ? other : function, are_callers ? function : other,
                         links[i].count, &writer->lines[i]);

        __builtin_prefetch(writer->labels[other].data);
        writer->order[i] = (struct sort_key){rank ^ flip, (uint64_t)links[i].count ^ flip, i};
    }
    sort_keys(writer->order, count);
    for (uint32_t i = 0; i < count; i++) {
        put_graph_figures(&writer->text, &writer->lines[writer->order[i].item]);
        put_span(&writer->text, writer->labels[links[writer->order[i].item].function]);
    }
    if (are_callers && count == 0)
        put_string(&writer->text, SPONTANEOUS);
}

static void put_members(struct entry_writer *writer, uint32_t cycle)
{
    uint32_t count;
    const uint32_t *members = graph_members(writer->graph, cycle, &count);

    RESERVE(writer->order, writer->order_capacity, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct gprof_node *node = &writer->graph->nodes[members[i]];

        writer->order[i] =
            (struct sort_key){~key_of_double(node->self + node->children),
                              ~(uint64_t)(node->calls + node->self_calls), members[i]};
    }
    sort_keys(writer->order, count);
    for (uint32_t i = 0; i < count; i++)
        put_node(writer, writer->order[i].item, GRAPH_MEMBER);
}

static void put_entry(struct entry_writer *writer, uint32_t id)
{
    const struct gprof_node *node = &writer->graph->nodes[id];

    if (node->name)
        put_arcs(writer, id, true);
    put_node(writer, id, GRAPH_PRIMARY);
    if (node->name)
        put_arcs(writer, id, false);
    else
        put_members(writer, node->cycle);
    put_string(&writer->text, RULE);
}

/*
 * Entries and the ends of their arcs lie all over memory. Fetching those of the next three, a step
 * at a time, saves a tenth of the time. Unless it is inlined, GCC drops it as having no effect.
 */
__attribute__((always_inline)) static inline void
prefetch(const struct entry_writer *writer, const struct links *links, const uint32_t *next)
{
    enum { LINKS_PER_CACHE_LINE = 4 };
    const struct gprof_graph *graph = writer->graph;
    const uint32_t count = graph->function_count;

    if (graph->by_total + graph->node_count - next < 3 || next[0] >= count || next[1] >= count ||
        next[2] >= count)
        return;
    __builtin_prefetch(&graph->nodes[next[2]].self);
    __builtin_prefetch(&links->starts[next[2]]);
    for (uint32_t i = links->starts[next[1]]; i < links->starts[next[1] + 1];
         i += LINKS_PER_CACHE_LINE)
        __builtin_prefetch(&links->items[i]);
    for (const struct link *link = links_begin(links, next[0]); link < links_end(links, next[0]);
         link++) {
        __builtin_prefetch(&graph->nodes[link->function].samples);
        __builtin_prefetch(&graph->nodes[link->function].cycle);
        __builtin_prefetch(&writer->labels[link->function]);
    }
}

/* Takes over the writer. */
static void write_entries(void *argument)
{
    struct entry_writer *writer = argument;
    const struct gprof_graph *graph = writer->graph;

    for (uint32_t i = writer->first; i < graph->node_count && i - writer->first < ENTRIES_PER_JOB;
         i++) {
        prefetch(writer, &graph->callers, &graph->by_total[i + 1]);
        prefetch(writer, &graph->callees, &graph->by_total[i + 1]);
        if (node_has_entry(&graph->nodes[graph->by_total[i]], writer->with_unused))
            put_entry(writer, graph->by_total[i]);
    }
    put_span(output(), buffer_span(&writer->text));
    buffer_free(&writer->text);
    free(writer->lines);
    free(writer->order);
    free(writer);
}

static struct span *make_labels(const struct gprof_graph *graph, const struct span *names,
                                struct arena *arena)
{
    struct span *labels = ecalloc(graph->node_count, sizeof *labels);
    struct buffer text = {0};

    for (uint32_t id = 0; id < graph->node_count; id++, text.size = 0) {
        const struct gprof_node *node = &graph->nodes[id];

        put_label(&text, &(struct row_label){names[id], node->name ? node->cycle : 0, node->index,
                                             node->is_unlisted});
        put_char(&text, '\n');
        labels[id] = arena_copy(arena, buffer_span(&text));
    }
    buffer_free(&text);
    return labels;
}

static void put_heading(struct buffer *out, const struct gprof_graph *graph)
{
    put_format(out, GRAPH_TITLE "granularity: each sample hit covers %" PRIu64 " byte(s)",
               recording_granularity(graph->recording));
    if (graph->graph_total > 0)
        put_format(out, " for %.2f%% of %.2f seconds", 100 / graph->graph_total,
                   graph->graph_total / graph->recording->sampling.rate);
    else
        put_string(out, " no time propagated");
    put_string(out, "\n\n" GRAPH_HEADING);
}

void write_call_graph(const struct gprof_graph *graph, const struct span *names, bool with_unused)
{
    struct arena arena = {0};
    struct span *labels = make_labels(graph, names, &arena);

    put_heading(output(), graph);
    for (uint32_t first = 0; first < graph->node_count; first += ENTRIES_PER_JOB) {
        struct entry_writer *writer = emalloc(sizeof *writer);

        *writer = (struct entry_writer){graph, labels, graph->recording->sampling.rate, with_unused,
                                        .first = first};
        job_start(write_entries, writer);
    }
    jobs_finish();
    free(labels);
    arena_free(&arena);
}
