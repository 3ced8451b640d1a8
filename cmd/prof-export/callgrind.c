/* The Callgrind format, for KCachegrind. A cost whose line is unknown is at line 0. */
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
    const struct tally *lines;
    struct pairs owners; /* of lines: a function, and the callee or NO_ID */
    struct lists by_owner;
    uint32_t file; /* that lines are in */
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

static void index_lines(struct callgrind_writer *writer)
{
    const uint32_t count = tally_size(writer->lines);
    struct pair *links = ecalloc(count, sizeof *links);

    for (uint32_t i = 0; i < count; i++) {
        struct source_line line;

        tally_key(writer->lines, i, &line);
        links[i].first = pairs_add(&writer->owners, line.function, line.callee);
    }
    writer->by_owner = arcs_by_caller(writer->owners.count, links, count);
    free(links);
}

/* `calls` is 0 for the function's own cost. callgrind_annotate takes "calls=0" for that too. */
static void put_line(struct callgrind_writer *writer, struct source_line line, int64_t calls,
                     int64_t cost)
{
    if (line.file != writer->file)
        put_name(writer, "fi", &writer->files,
                 writer->pruned->texts->items[writer->file = line.file]);
    if (calls) {
        put_function(writer, line.callee, true);
        put_string(writer->out, "calls=");
        put_integer(writer->out, calls, 0);
        put_string(writer->out, " 0\n");
    }
    put_integer(writer->out, line.line, 0);
    put_cost(writer, " ", cost);
}

/* The cost at its lines, and the rest at line 0. If the lines cost more, a namesake shares them. */
static void put_lines(struct callgrind_writer *writer, struct source_line unknown, int64_t calls,
                      int64_t cost)
{
    const uint32_t owner = pairs_find(&writer->owners, unknown.function, unknown.callee);
    const uint32_t *entries = owner == NO_ID ? NULL : list_of(&writer->by_owner, owner);
    uint32_t count = entries ? list_size(&writer->by_owner, owner) : 0;
    int64_t rest = cost;
    bool fits = true;

    for (uint32_t i = 0; i < count && fits; i++)
        fits = counts_subtract(&rest, tally_counts(writer->lines, entries[i]), 1) &&
               count_magnitude(*tally_counts(writer->lines, entries[i])) <= writer->pruned->largest;
    if (!fits || count_magnitude(rest) > count_magnitude(cost) || (rest < 0 && cost >= 0)) {
        count = 0;
        rest = cost;
    }
    if (rest || !count)
        put_line(writer, unknown, calls, rest);
    for (uint32_t i = 0; i < count; i++) {
        struct source_line line;

        tally_key(writer->lines, entries[i], &line);
        put_line(writer, line, calls, *tally_counts(writer->lines, entries[i]));
    }
}

static void put_block(struct callgrind_writer *writer, uint32_t function, const struct lists *calls)
{
    const struct callgraph *graph = writer->pruned->graph;
    struct source_line unknown = {function, NO_ID, .file = graph->functions[function].key.file};

    put_char(writer->out, '\n');
    put_function(writer, function, false);
    writer->file = unknown.file;
    put_lines(writer, unknown, 0,
              graph->functions[function].is_left_out ? 0 : *callgraph_self(graph, function));
    for (uint32_t i = 0; i < list_size(calls, function); i++) {
        const uint32_t arc = list_of(calls, function)[i];
        const int64_t count = call_count(&graph->calls[arc]).value;

        unknown.callee = graph->arcs.items[arc].second;
        if (writer->pruned->is_kept[unknown.callee] && !graph->calls[arc].is_left_out)
            put_lines(writer, unknown, count > 0 ? count : 1, *callgraph_call_costs(graph, arc));
    }
    if (writer->file != unknown.file)
        put_name(writer, "fe", &writer->files, writer->pruned->texts->items[unknown.file]);
}

void write_callgrind(const struct document *document)
{
    const struct pruned_graph *pruned = document->pruned;
    const struct callgraph *graph = pruned->graph;
    const struct whole_measure *whole = &document->whole;
    struct callgrind_writer writer = {output(), pruned, .factor = whole->factor,
                                      .lines = document->lines};
    struct lists calls =
        arcs_by_caller(graph->function_count, graph->arcs.items, graph->arcs.count);

    put_string(writer.out, "# callgrind format\nversion: 1\n"
                           "creator: prof-export " PROFPIPE_VERSION "\ncmd: ");
    put_escaped(writer.out, span_of(document->title), ESCAPE_TERMINAL);
    put_format(writer.out, "\npositions: line\nevents: %s\n", whole->name);
    put_cost(&writer, "summary: ", pruned->total);
    index_lines(&writer);
    for (uint32_t function = 0; function < graph->function_count; function++)
        if (pruned->is_kept[function])
            put_block(&writer, function, &calls);
    put_cost(&writer, "\ntotals: ", pruned->total);
    pairs_free(&writer.owners);
    lists_free(&writer.by_owner);
    lists_free(&calls);
    names_free(&writer.objects);
    names_free(&writer.files);
    names_free(&writer.functions);
    buffer_free(&writer.name);
}
