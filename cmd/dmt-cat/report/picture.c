#include "dmt-cat/report/picture.h"

#include "base/diag.h"
#include "draw/dot.h"
#include "io/files/atomic_file.h"
#include "io/files/temporary.h"
#include "io/output.h"
#include "io/process.h"

#include <errno.h>
#include <unistd.h>

static bool is_followed(const struct trace *profile, size_t arc, int64_t threshold)
{
    const struct pair ends = profile->arc_ends.items[arc];

    return profile->arcs[arc].by_caller[PLAIN].calls && profile->costs[ends.first].inclusive > 0 &&
           100.0 * (double)profile->costs[ends.second].inclusive >=
               (double)threshold * (double)profile->costs[ends.first].inclusive;
}

/* The methods that the followed calls lead to from (toplevel), as a graph. */
struct picture {
    const struct trace *profile;
    struct callgraph graph;
    struct names texts;
    uint32_t *queue, count; /* of those methods */
    uint32_t *functions;    /* by method: its function in the graph, plus 1 */
};

static uint32_t add_method(struct picture *picture, uint32_t id)
{
    const struct method *method = &picture->profile->methods[id];
    const struct method_cost *cost = &picture->profile->costs[id];

    if (picture->functions[id])
        return picture->functions[id] - 1;

    const uint32_t name = names_add(&picture->texts, method->function);
    const uint32_t function = callgraph_list(
        &picture->graph, (struct function_key){
                             name, names_add(&picture->texts, method->name.signature), .twin = id});

    *callgraph_self(&picture->graph, function) = cost->self > 0 ? cost->self : 0;
    *callgraph_inclusive(&picture->graph, function) = cost->inclusive > 0 ? cost->inclusive : 0;
    picture->graph.functions[function].has_inclusive = cost->inclusive != UNKNOWN;
    picture->queue[picture->count++] = id;
    picture->functions[id] = function + 1;
    return function;
}

static void add_call(struct picture *picture, uint32_t arc)
{
    const struct pair ends = picture->profile->arc_ends.items[arc];
    const struct call_total *total = &picture->profile->arcs[arc].by_caller[PLAIN];
    const uint32_t callee = add_method(picture, ends.second);
    const uint32_t call =
        callgraph_arc(&picture->graph, picture->functions[ends.first] - 1, callee);

    picture->graph.calls[call] =
        (struct call){total->time != UNKNOWN, .count = {total->calls, total->calls > 0}};
    *callgraph_call_costs(&picture->graph, call) = total->time > 0 ? total->time : 0;
}

static void add_main_calls(struct picture *picture, int64_t threshold)
{
    const struct trace *profile = picture->profile;
    struct lists calls =
        arcs_by_caller(profile->method_count, profile->arc_ends.items, profile->arc_ends.count);
    int64_t rest = profile->unexplained;

    add_method(picture, METHOD_TOPLEVEL);
    for (uint32_t done = 0; done < picture->count; done++)
        for (uint32_t i = 0; i < list_size(&calls, picture->queue[done]); i++)
            if (is_followed(profile, list_of(&calls, picture->queue[done])[i], threshold))
                add_call(picture, list_of(&calls, picture->queue[done])[i]);
    for (size_t i = 0; i < profile->method_count; i++)
        rest += !picture->functions[i] && profile->costs[i].self > 0 ? profile->costs[i].self : 0;
    if (rest) {
        const struct function_key other = {.name = names_add(&picture->texts, SPAN(OTHER_NAME))};

        *callgraph_self(&picture->graph, callgraph_list(&picture->graph, other)) = rest;
    }
    lists_free(&calls);
}

static void put_picture(struct buffer *out, const struct trace *profile, int64_t threshold)
{
    struct picture picture = {profile, .queue = ecalloc(profile->method_count, sizeof(uint32_t)),
                              .functions = ecalloc(profile->method_count, sizeof(uint32_t))};
    int64_t whole = 0;

    names_add(&picture.texts, SPAN(""));
    callgraph_open(&picture.graph, 1);
    add_main_calls(&picture, threshold);
    callgraph_finish(&picture.graph);
    for (uint32_t i = 0; i < picture.graph.function_count; i++)
        callgraph_add(&picture.graph, &whole, callgraph_self(&picture.graph, i));

    struct pruned_graph all = prune_graph(&picture.graph, &picture.texts, whole, 0);

    put_dot(out, &all, (struct measure){"us", 0}, profile->in->source.data);
    pruned_graph_free(&all);
    callgraph_close(&picture.graph);
    names_free(&picture.texts);
    free(picture.queue);
    free(picture.functions);
}

static void save(const char *path, struct span bytes)
{
    const int descriptor = atomic_file_open(path);
    const bool is_written = descriptor >= 0 && write_all(descriptor, bytes);

    if (descriptor < 0 || close(descriptor) != 0 || !is_written || !atomic_file_commit()) {
        diag_error("%s: %s", path, strerror(errno));
        atomic_file_discard();
    }
}

void draw_graph(const struct trace *profile, const struct graph_options *options)
{
    static const char *const argv[] = {"dot", "-Tpng", NULL};
    const int input = temporary_file();
    struct buffer dot = {0}, dot_path = {0}, png = {0};

    put_picture(&dot, profile, options->threshold);
    put_format(&dot_path, "%s.dot", options->path);
    if (options->keeps_dot)
        save(buffer_string(&dot_path), buffer_span(&dot));
    temporary_write(input, buffer_span(&dot));
    lseek(input, 0, SEEK_SET);
    if (process_run(PROCESS_FOREIGN, options->path, argv, input, &png))
        save(options->path, buffer_span(&png));
    close(input);
    buffer_free(&dot);
    buffer_free(&dot_path);
    buffer_free(&png);
}
