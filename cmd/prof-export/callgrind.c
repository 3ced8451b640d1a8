/* The Callgrind format, for KCachegrind. Lines are unknown, so every cost is at line 0. */
#include "prof-export/writers.h"

#include "io/output.h"

#include "text/escape.h"
#include "text/number.h"

struct callgrind_writer {
    struct buffer *out;
    const struct pruned_graph *pruned;
    int64_t factor;
    struct names objects, files, functions; /* those that have been given a number */
    struct buffer name;
};

/* A name is spelled out once, and then known by its number; so it may itself look like one. */
static void put_name(struct callgrind_writer *writer, const char *key, struct names *known,
                     struct span name)
{
    const size_t count = known->count;
    const uint32_t id = names_add(known, name);

    put_string(writer->out, key);
    put_string(writer->out, "=(");
    put_integer(writer->out, (int64_t)id + 1, 0);
    put_char(writer->out, ')');
    if (id == count) {
        put_char(writer->out, ' ');
        put_escaped(writer->out, span_trim(name).size ? name : SPAN(UNKNOWN_NAME), ESCAPE_TERMINAL);
    }
    put_char(writer->out, '\n');
}

static void put_function(struct callgrind_writer *writer, uint32_t function, bool is_callee)
{
    const struct span *texts = writer->pruned->texts->items;
    const struct function_key key = writer->pruned->graph->functions[function].key;

    buffer_set(&writer->name, texts[key.name]);
    put_string(&writer->name, key.signature ? " " : "");
    put_span(&writer->name, texts[key.signature]);
    /* An object lasts until the next, so "unknown" must be said once any has been named. */
    if (key.object || writer->objects.count)
        put_name(writer, is_callee ? "cob" : "ob", &writer->objects, texts[key.object]);
    put_name(writer, is_callee ? "cfi" : "fl", &writer->files, texts[key.file]);
    put_name(writer, is_callee ? "cfn" : "fn", &writer->functions, buffer_span(&writer->name));
}

static void put_cost(const struct callgrind_writer *writer, const char *before, int64_t amount)
{
    put_string(writer->out, before);
    put_integer(writer->out, amount * writer->factor, 0);
    put_char(writer->out, '\n');
}

static void put_call(struct callgrind_writer *writer, uint32_t arc)
{
    const struct callgraph *graph = writer->pruned->graph;
    const int64_t count = call_count(&graph->calls[arc]).value;
    const uint32_t callee = graph->arcs.items[arc].second;

    if (!writer->pruned->is_kept[callee])
        return;
    put_function(writer, callee, true);
    /* callgrind_annotate takes the cost after "calls=0" for the caller's own. */
    put_string(writer->out, "calls=");
    put_integer(writer->out, count > 0 ? count : 1, 0);
    put_cost(writer, " 0\n0 ", *callgraph_call_costs(graph, arc));
}

void write_callgrind(const struct document *document)
{
    const struct pruned_graph *pruned = document->pruned;
    const struct callgraph *graph = pruned->graph;
    const struct whole_measure *whole = &document->whole;
    struct callgrind_writer writer = {output(), pruned, .factor = whole->factor};
    struct lists calls =
        arcs_by_caller(graph->function_count, graph->arcs.items, graph->arcs.count);

    put_string(writer.out, "# callgrind format\nversion: 1\n"
                           "creator: prof-export " PROFPIPE_VERSION "\ncmd: ");
    put_escaped(writer.out, span_of(document->title), ESCAPE_TERMINAL);
    put_format(writer.out, "\npositions: line\nevents: %s\n", whole->name);
    put_cost(&writer, "summary: ", pruned->total);
    for (uint32_t function = 0; function < graph->function_count; function++) {
        if (!pruned->is_kept[function])
            continue;
        put_char(writer.out, '\n');
        put_function(&writer, function, false);
        put_cost(&writer, "0 ", *callgraph_self(graph, function));
        for (uint32_t i = 0; i < list_size(&calls, function); i++)
            put_call(&writer, list_of(&calls, function)[i]);
    }
    put_cost(&writer, "\ntotals: ", pruned->total);
    lists_free(&calls);
    names_free(&writer.objects);
    names_free(&writer.files);
    names_free(&writer.functions);
    buffer_free(&writer.name);
}
