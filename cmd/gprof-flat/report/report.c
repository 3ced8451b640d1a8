/* The report of gprof -b, from a recording. */
#include "collections/sort.h"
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

    struct span *names; /* by node */
    const struct symbols *symbols;
    struct source_map sources; /* while the name index is written */
    struct buffer scratch;
};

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
    struct sort_key *order = ecalloc(graph->function_count, sizeof *order);
    size_t count = 0;
    double cumulative = 0;

    for (uint32_t i = 0; i < graph->function_count; i++) {
        const struct gprof_node *node = &graph->nodes[graph->by_name[i]];

        if (node_has_row(node, report->request->with_unused))
            order[count++] = (struct sort_key){~key_of_double(node->samples),
                                               ~(uint64_t)node->calls, graph->by_name[i]};
    }
    sort_keys(order, count);
    for (size_t i = 0; i < count; i++) {
        const struct gprof_node *node = &graph->nodes[order[i].item];
        const double calls = node->calls ? (double)node->calls : 1;

        cumulative += node->samples;
        put_flat_figures(
            report->out,
            &(struct flat_line){100 * node->samples / total, cumulative / rate,
                                node->samples / rate, node->calls ? node->calls : UNCOUNTED,
                                scale * node->samples / rate / calls,
                                scale * (node->samples + node->child_samples) / rate / calls});
        put_terminal_safe(report->out, report->names[order[i].item]);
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
        put_terminal_safe(cell, report->names[id]);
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
    uint32_t *order = ecalloc(graph->node_count, sizeof *order);
    const size_t width = report->request->width ? (report->request->width - 1) / INDEX_COLUMNS : 0;
    size_t count = 0;

    for (uint32_t i = 0; i < graph->node_count; i++) {
        const struct gprof_node *node = &graph->nodes[graph->by_name[i]];

        if (!node->name || node->calls || node->samples > 0 || report->request->with_unused)
            order[count++] = graph->by_name[i];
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
    const struct gmon_recording *recording = graph->recording;
    const unsigned parts = request_parts(request,
                                         (recording->histogram_count ? PART_FLAT : 0U) |
                                             (recording->has_arcs ? PART_GRAPH : 0U),
                                         source);
    struct arena arena = {0};
    struct gprof_report report = {
        .out = output(),
        .graph = graph,
        .request = request,
        .symbols = &executable->symbols,
        .rate = recording->sampling.rate,
        .names = request_names(request, graph, &arena),
    };

    if (parts & PART_FLAT)
        put_flat_profile(&report);
    if (parts == (PART_FLAT | PART_GRAPH))
        put_string(report.out, PAGE_BREAK);
    if (parts & PART_GRAPH) {
        write_call_graph(graph, report.names, request->with_unused);
        put_name_index(&report, executable);
    }
    free(report.names);
    arena_free(&arena);
    buffer_free(&report.scratch);
}
