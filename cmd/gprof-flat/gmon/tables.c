/* The views of a recording. */
#include "gprof-flat/gmon/lines.h"
#include "gprof-flat/views.h"

/* How many decimals a time has beyond those of one sample. */
enum { TIME_DECIMALS = 4, PER_CALL_DECIMALS = 10 };

struct tabulator {
    const struct gprof_graph *graph;
    const struct gprof_request *request;
    struct views views;
    double rate; /* 0 without a histogram */
    int sample_decimals;
    struct span *names;
    struct arena arena;
};

/* With as many of the decimals as fit, less trailing zeros; unknown without a histogram. */
static struct decimal round_time(const struct tabulator *tabulator, double samples, int decimals)
{
    struct decimal time = NO_FIGURE;

    for (int scale = tabulator->sample_decimals + decimals; tabulator->rate > 0 && scale >= 0;
         scale--)
        if (decimal_from_double(&time, samples / tabulator->rate, scale))
            break;
    while (time.scale > tabulator->sample_decimals && time.units % 10 == 0)
        time = (struct decimal){time.units / 10, time.scale - 1};
    return time;
}

static struct cell time_cell(const struct tabulator *tabulator, double samples, int decimals)
{
    return cell_figure(round_time(tabulator, samples, decimals));
}

static struct function_row row_of(const struct tabulator *tabulator, uint32_t id)
{
    const struct gprof_node *node = &tabulator->graph->nodes[id];
    const double inclusive = node->samples + node->child_samples;
    struct function_row row = {
        .self = time_cell(tabulator, node->samples, TIME_DECIMALS),
        .name = tabulator->names[id],
        .cycle = node->cycle,
        .index = node->index,
    };

    if (tabulator->graph->recording->has_arcs)
        row.inclusive = time_cell(tabulator, inclusive, TIME_DECIMALS);
    if (node->calls || node->self_calls) {
        row.calls = cell_count(node->calls);
        row.recursive_calls = cell_count(node->self_calls);
    }
    if (node->calls) {
        row.self_per_call =
            time_cell(tabulator, node->samples / (double)node->calls, PER_CALL_DECIMALS);
        row.inclusive_per_call =
            time_cell(tabulator, inclusive / (double)node->calls, PER_CALL_DECIMALS);
    }
    return row;
}

static void add_functions(const struct tabulator *tabulator)
{
    const struct gprof_graph *graph = tabulator->graph;

    for (uint32_t id = 0; id < graph->function_count; id++) {
        if (node_has_row(&graph->nodes[id], tabulator->request->with_unused)) {
            const struct function_row row = row_of(tabulator, id);

            views_add_function(&tabulator->views, &row);
        }
    }
}

static struct decimal graph_total(const struct tabulator *tabulator)
{
    const struct decimal total = round_time(tabulator, tabulator->graph->graph_total, 0);

    return is_known(total) ? total : (struct decimal){0, 0};
}

static void add_entries(const struct tabulator *tabulator)
{
    const struct gprof_graph *graph = tabulator->graph;

    rows_set_total(tabulator->views.graph, graph_total(tabulator));
    for (uint32_t id = 0; id < graph->node_count; id++) {
        if (node_has_entry(&graph->nodes[id], tabulator->request->with_unused)) {
            const struct function_row row = row_of(tabulator, id);

            views_add_entry(&tabulator->views, &row);
        }
    }
}

static void add_calls(const struct tabulator *tabulator)
{
    const struct gprof_graph *graph = tabulator->graph;
    const struct arcs *arcs = &graph->recording->arcs;
    struct gprof_call *calls = ecalloc(arcs->count, sizeof *calls);

    for (uint32_t arc = 0; arc < arcs->count; arc++) {
        const struct pair ends = arcs->ends[arc];
        const struct share share =
            graph_share(graph, ends.second, arcs->counts[arc], graph->nodes[ends.first].weight);
        const double samples = share.self + share.children;

        calls[arc] = (struct gprof_call){ends.first, ends.second, arcs->counts[arc], NO_FIGURE};
        if (!graph_is_inner(graph, ends.first, ends.second))
            calls[arc].inclusive = round_time(tabulator, samples, TIME_DECIMALS);
    }
    rows_set_total_of(tabulator->views.calls, 1, graph_total(tabulator));
    views_add_calls(&tabulator->views, tabulator->names, graph->function_count, calls, arcs->count);
    free(calls);
}

static void add_lines(const struct tabulator *tabulator, const struct executable *executable)
{
    struct line_samples lines;
    struct line_key key;

    lines_count(&lines, tabulator->graph, executable, tabulator->views.source);
    for (uint32_t i = 0; i < tally_size(&lines.samples); i++) {
        tally_key(&lines.samples, i, &key);
        views_add_line(&tabulator->views,
                       time_cell(tabulator, *tally_shares(&lines.samples, i), TIME_DECIMALS),
                       (struct place){.function = tabulator->names[key.function],
                                      .file = lines.files.items[key.file],
                                      .line = key.line});
    }
    lines_free(&lines);
}

static void add_meta(const struct tabulator *tabulator, const struct executable *executable,
                     const struct names *files)
{
    const struct gprof_graph *graph = tabulator->graph;
    const struct gmon_recording *recording = graph->recording;
    const struct views *views = &tabulator->views;

    views_add_meta(views, "executable", cell_string(executable->path));
    for (size_t i = 0; i < files->count; i++)
        views_add_meta(views, "file", cell_text(files->items[i]));
    if (recording->histogram_count) {
        views_add_meta(views, "unit", cell_string(recording->sampling.dimension));
        views_add_meta(views, "sample_period", time_cell(tabulator, 1, PER_CALL_DECIMALS));
        views_add_meta(views, "sample_bytes",
                       cell_if_known((int64_t)recording_granularity(recording)));
        views_add_meta(views, "samples", cell_count(recording->bins.total));
        views_add_meta(views, "total", time_cell(tabulator, graph->flat_total, TIME_DECIMALS));
        views_add_meta(views, "overhead", time_cell(tabulator, graph->left_out, TIME_DECIMALS));
    }
    if (recording->has_arcs)
        views_add_meta(views, "calls", cell_count(recording->arcs.total));
}

void graph_tabulate(const struct gprof_graph *graph, const struct gprof_request *request,
                    const struct executable *executable, const struct names *files)
{
    const struct sample_unit *sampling = &graph->recording->sampling;
    const struct span dimension = sampling->rate ? span_of(sampling->dimension) : SPAN("seconds");
    struct tabulator tabulator = {
        .graph = graph,
        .request = request,
        .views = views_open(request, files->items[0], dimension, false),
        .rate = sampling->rate,
    };

    for (uint64_t power = 1; power < sampling->rate; power *= 10)
        tabulator.sample_decimals++;
    tabulator.names = request_names(request, graph, &tabulator.arena);
    if (tabulator.views.functions)
        add_functions(&tabulator);
    if (tabulator.views.graph && graph->recording->has_arcs)
        add_entries(&tabulator);
    if (tabulator.views.calls)
        add_calls(&tabulator);
    if (tabulator.views.lines)
        add_lines(&tabulator, executable);
    add_meta(&tabulator, executable, files);
    views_close(&tabulator.views);
    free(tabulator.names);
    arena_free(&tabulator.arena);
}
