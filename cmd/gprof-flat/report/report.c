/* The report of gprof -b, from a recording. */
#include "collections/sort.h"
#include "gprof-flat/gmon/graph.h"
#include "gprof-flat/gmon/source_map.h"
#include "gprof-flat/report/layout.h"
#include "gprof-flat/request.h"
#include "io/output.h"

#include <inttypes.h>

enum { INDEX_COLUMNS = 3, INDEX_NUMBER_END = 5 };

struct gprof_report {
    struct buffer *out;
    const struct gprof_graph *graph;
    const struct gprof_request *request;
    double rate; /* 0 without a histogram, which makes every time NaN, as it does in gprof */

    /* By node, and made when first needed. A label ends in a newline. */
    struct span *names, *labels;
    const struct symbols *symbols;
    struct source_map sources; /* while the name index is written */
    struct arena arena;
    struct buffer scratch;

    struct sort_key *order;
    size_t order_capacity;
};

static struct span name_of(struct gprof_report *report, uint32_t id)
{
    if (!report->names[id].data)
        report->names[id] =
            request_name(report->request, report->graph->nodes[id].name, &report->arena);
    return report->names[id];
}

static struct span label_of(struct gprof_report *report, uint32_t id)
{
    if (!report->labels[id].data) {
        const struct gprof_node *node = &report->graph->nodes[id];
        struct row_label label = {.index = node->index, .is_unlisted = node->is_unlisted};

        report->scratch.size = 0;
        if (node->name) {
            label.name = name_of(report, id);
            label.cycle = node->cycle;
        } else {
            put_format(&report->scratch, "<cycle %" PRIu32 " as a whole>", node->cycle);
        }
        put_label(&report->scratch, &label);
        put_char(&report->scratch, '\n');
        report->labels[id] = arena_copy(&report->arena, buffer_span(&report->scratch));
    }
    return report->labels[id];
}

static int compare_self_times(const struct gprof_node *a, const struct gprof_node *b)
{
    if (a->samples < b->samples || a->samples > b->samples)
        return a->samples < b->samples ? 1 : -1;
    if (a->calls != b->calls)
        return a->calls < b->calls ? 1 : -1;
    return strcmp(a->name, b->name);
}

struct prefix {
    char letter;
    double scale;
};

/* The one that puts the slowest call between 1 and 1000. */
static struct prefix per_call_prefix(const struct gprof_report *report)
{
    static const struct prefix prefixes[] = {{'T', 1e-12}, {'G', 1e-9}, {'M', 1e-6}, {'K', 1e-3},
                                             {' ', 1},     {'m', 1e3},  {'u', 1e6},  {'n', 1e9},
                                             {'p', 1e12},  {'f', 1e15}, {'a', 1e18}};
    double slowest = 0;

    for (uint32_t i = 0; i < report->graph->function_count; i++) {
        const struct gprof_node *node = &report->graph->nodes[i];

        if (node->calls && (node->samples + node->child_samples) / (double)node->calls > slowest)
            slowest = (node->samples + node->child_samples) / (double)node->calls;
    }
    slowest /= report->rate;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (prefixes[i].scale * slowest >= 1 && prefixes[i].scale * slowest < 1000)
            return prefixes[i];
    return prefixes[0];
}

static void put_flat_rows(struct gprof_report *report, double scale)
{
    const struct gprof_graph *graph = report->graph;
    const double total = graph->flat_total > 0 ? graph->flat_total : 1, rate = report->rate;
    uint32_t *order = graph_sorted(graph, graph->function_count, compare_self_times);
    double cumulative = 0;

    for (uint32_t i = 0; i < graph->function_count; i++) {
        const struct gprof_node *node = &graph->nodes[order[i]];
        const double calls = node->calls ? (double)node->calls : 1;

        if (!node_has_row(node, report->request->with_unused))
            continue;
        cumulative += node->samples;
        put_flat_figures(
            report->out,
            &(struct flat_line){100 * node->samples / total, cumulative / rate,
                                node->samples / rate, node->calls ? node->calls : UNCOUNTED,
                                scale * node->samples / rate / calls,
                                scale * (node->samples + node->child_samples) / rate / calls});
        put_terminal_safe(report->out, name_of(report, order[i]));
        put_char(report->out, '\n');
    }
    free(order);
}

static void put_flat_profile(struct gprof_report *report)
{
    const struct sample_unit *sampling = &report->graph->recording->sampling;
    const struct prefix prefix = per_call_prefix(report);

    put_format(report->out, FLAT_TITLE "Each sample counts as %g %s.\n", 1 / report->rate,
               sampling->dimension);
    if (report->graph->flat_total <= 0)
        put_string(report->out, " no time accumulated\n\n");
    put_flat_heading(report->out, sampling->dimension,
                     (const char[]){prefix.letter, sampling->letter, '\0'});
    put_flat_rows(report, prefix.scale);
}

static void put_node(struct gprof_report *report, uint32_t id, enum graph_line_kind kind)
{
    const struct gprof_node *node = &report->graph->nodes[id];
    const double total = report->graph->graph_total > 0 ? report->graph->graph_total : 1;
    const bool is_counted = node->calls || node->self_calls || kind == GRAPH_MEMBER || !node->name;

    put_graph_figures(report->out,
                      &(struct graph_line){kind, node->index,
                                           100 * (node->self + node->children) / total,
                                           node->self / report->rate, node->children / report->rate,
                                           is_counted ? node->calls : UNCOUNTED, node->self_calls});
    put_span(report->out, label_of(report, id));
}

static void put_arc(struct gprof_report *report, uint32_t arc, uint32_t named)
{
    const struct gprof_graph *graph = report->graph;
    struct graph_line line = {.kind = GRAPH_INNER, .calls = graph->recording->arcs.counts[arc]};

    if (!graph_is_inner(graph, arc)) {
        line.kind = GRAPH_ARC;
        line.self = graph->shares[arc].self / report->rate;
        line.children = graph->shares[arc].children / report->rate;
        line.more_calls = graph_whole(graph, graph->arcs[arc].second)->calls;
    }
    put_graph_figures(report->out, &line);
    put_span(report->out, label_of(report, named));
}

/* A function's calls to itself rank lowest, then those within its cycle, then the rest by time. */
static uint64_t arc_rank(const struct gprof_graph *graph, uint32_t arc)
{
    if (graph_is_inner(graph, arc))
        return graph->arcs[arc].first != graph->arcs[arc].second;
    return 2 + key_of_double(graph->shares[arc].self + graph->shares[arc].children);
}

static uint32_t far_end(const struct gprof_graph *graph, uint32_t arc, bool is_caller)
{
    return is_caller ? graph->arcs[arc].first : graph->arcs[arc].second;
}

/* Callers rise in rank toward the function's own line, and callees fall from it. */
static void put_arcs(struct gprof_report *report, uint32_t function, bool are_callers)
{
    const struct gprof_graph *graph = report->graph;
    const struct lists *lists = are_callers ? &graph->callers : &graph->callees;
    const uint32_t *arcs = list_of(lists, function), count = list_size(lists, function);
    const uint64_t flip = are_callers ? 0 : UINT64_MAX;

    RESERVE(report->order, report->order_capacity, count);
    /* The arcs lie all over memory, so what each line needs is fetched well before it is written.
     */
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&graph->shares[arcs[i]]);
        __builtin_prefetch(&graph->recording->arcs.counts[arcs[i]]);
        __builtin_prefetch(&report->labels[far_end(graph, arcs[i], are_callers)]);
    }
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(report->labels[far_end(graph, arcs[i], are_callers)].data);
        __builtin_prefetch(&graph->nodes[graph->arcs[arcs[i]].second].calls);
        report->order[i] =
            (struct sort_key){arc_rank(graph, arcs[i]) ^ flip,
                              (uint64_t)graph->recording->arcs.counts[arcs[i]] ^ flip, arcs[i]};
    }
    sort_keys(report->order, count);
    for (uint32_t i = 0; i < count; i++)
        put_arc(report, report->order[i].item, far_end(graph, report->order[i].item, are_callers));
    if (are_callers && count == 0)
        put_string(report->out, SPONTANEOUS);
}

static void put_members(struct gprof_report *report, uint32_t cycle)
{
    uint32_t count;
    const uint32_t *members = graph_members(report->graph, cycle, &count);

    RESERVE(report->order, report->order_capacity, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct gprof_node *node = &report->graph->nodes[members[i]];

        report->order[i] =
            (struct sort_key){~key_of_double(node->self + node->children),
                              ~(uint64_t)(node->calls + node->self_calls), members[i]};
    }
    sort_keys(report->order, count);
    for (uint32_t i = 0; i < count; i++)
        put_node(report, report->order[i].item, GRAPH_MEMBER);
}

static void put_entry(struct gprof_report *report, uint32_t id)
{
    const struct gprof_node *node = &report->graph->nodes[id];

    if (node->name)
        put_arcs(report, id, true);
    put_node(report, id, GRAPH_PRIMARY);
    if (node->name)
        put_arcs(report, id, false);
    else
        put_members(report, node->cycle);
    put_string(report->out, RULE);
}

static void put_call_graph(struct gprof_report *report)
{
    const struct gprof_graph *graph = report->graph;

    put_format(report->out, GRAPH_TITLE "granularity: each sample hit covers %" PRIu64 " byte(s)",
               recording_granularity(graph->recording));
    if (graph->graph_total > 0)
        put_format(report->out, " for %.2f%% of %.2f seconds", 100 / graph->graph_total,
                   graph->graph_total / report->rate);
    else
        put_string(report->out, " no time propagated");
    put_string(report->out, "\n\n" GRAPH_HEADING);
    for (uint32_t i = 0; i < graph->node_count; i++)
        if (node_has_entry(&graph->nodes[graph->by_total[i]], report->request->with_unused))
            put_entry(report, graph->by_total[i]);
}

static int compare_names(const struct gprof_node *a, const struct gprof_node *b)
{
    return a->name && b->name ? strcmp(a->name, b->name) : !a->name - !b->name;
}

/* The name index gives that of a local function; NULL for any other node. */
static const char *local_file(const struct gprof_report *report, uint32_t id)
{
    if (id >= report->symbols->count || !report->symbols->items[id].is_local)
        return NULL;
    return source_map_find(&report->sources, report->symbols->items[id].address).file;
}

/* Returns where gprof believes the cell to end: it does not count the blanks around the number. */
static size_t put_index_cell(struct gprof_report *report, uint32_t id, size_t column, size_t start)
{
    const struct gprof_node *node = &report->graph->nodes[id];
    const char *file = local_file(report, id);
    struct buffer *cell = &report->scratch;

    cell->size = 0;
    put_char(cell, ' ');
    put_index(cell, node->index, node->is_unlisted);
    for (; column + cell->size - 1 < start + INDEX_NUMBER_END; column++)
        put_char(report->out, ' ');
    put_char(cell, ' ');
    if (node->name)
        put_terminal_safe(cell, name_of(report, id));
    else
        put_format(cell, "<cycle %" PRIu32 ">", node->cycle);
    if (file) {
        put_string(cell, " (");
        put_terminal_safe(cell, base_name(span_of(file)));
        put_char(cell, ')');
    }
    put_span(report->out, buffer_span(cell));
    return column + cell->size - 2;
}

static void put_name_index(struct gprof_report *report, const struct executable *executable)
{
    const struct gprof_graph *graph = report->graph;
    uint32_t *order = graph_sorted(graph, graph->node_count, compare_names);
    const size_t width = report->request->width ? (report->request->width - 1) / INDEX_COLUMNS : 0;
    size_t count = 0;

    for (uint32_t i = 0; i < graph->node_count; i++) {
        const struct gprof_node *node = &graph->nodes[order[i]];

        if (!node->name || node->calls || node->samples > 0 || report->request->with_unused)
            order[count++] = order[i];
    }
    source_map_open(&report->sources, executable);
    put_string(report->out, PAGE_BREAK "Index by function name\n\n");
    for (size_t row = 0, rows = (count + INDEX_COLUMNS - 1) / INDEX_COLUMNS; row < rows; row++) {
        for (size_t i = row, column = 0; i < count; i += rows)
            column = put_index_cell(report, order[i], column, i / rows * width);
        put_char(report->out, '\n');
    }
    source_map_close(&report->sources);
    free(order);
}

void graph_report(const struct gprof_graph *graph, const struct gprof_request *request,
                  const struct executable *executable, struct span source)
{
    const struct recording *recording = graph->recording;
    const unsigned parts = request_parts(request,
                                         (recording->histogram_count ? PART_FLAT : 0U) |
                                             (recording->has_arcs ? PART_GRAPH : 0U),
                                         source);
    struct gprof_report report = {
        .out = output(),
        .graph = graph,
        .request = request,
        .symbols = &executable->symbols,
        .rate = recording->sampling.rate,
        .names = ecalloc(graph->node_count, sizeof *report.names),
        .labels = ecalloc(graph->node_count, sizeof *report.labels),
    };

    if (parts & PART_FLAT)
        put_flat_profile(&report);
    if (parts == (PART_FLAT | PART_GRAPH))
        put_string(report.out, PAGE_BREAK);
    if (parts & PART_GRAPH) {
        put_call_graph(&report);
        put_name_index(&report, executable);
    }
    free(report.names);
    free(report.labels);
    free(report.order);
    arena_free(&report.arena);
    buffer_free(&report.scratch);
}
