/* A call graph for Graphviz. The more a function or a call costs, the redder it is. */
#include "prof-export/formats/writers.h"

#include "io/output.h"
#include "text/escape.h"
#include "text/number.h"

/* Graphviz refuses a string of 16 KB, and one long name would stretch the whole picture. */
enum { NAME_WIDTH = 60, TOOLTIP_BYTES = 1000 };

struct dot_writer {
    struct buffer *out;
    const struct document *document;
    struct buffer printable;
};

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The inside of a quoted string, in which Graphviz would also expand \N and &lt;. */
static void put_quoted(struct buffer *out, struct span text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            put_char(out, '\\');
        put_char(out, text.data[i]);
        if (text.data[i] == '&')
            put_string(out, "amp;");
    }
}

/* Leaves out the middle of a text of over `size` bytes. */
static void put_text(struct dot_writer *writer, struct span text, size_t size)
{
    size_t head = size / 2, tail;

    writer->printable.size = 0;
    put_escaped(&writer->printable, text, ESCAPE_TERMINAL);
    text = buffer_span(&writer->printable);
    if (text.size <= size) {
        put_quoted(writer->out, text);
        return;
    }
    while (is_continuation(text.data[head]))
        head--;
    for (tail = text.size - size / 2; is_continuation(text.data[tail]);)
        tail++;
    put_quoted(writer->out, span_take(text, head));
    put_string(writer->out, "...");
    put_quoted(writer->out, span_drop(text, tail));
}

/* From 0 to 1. */
static double heat(const struct graph *graph, int64_t amount)
{
    const double share = graph->total ? (double)llabs(amount) / (double)llabs(graph->total) : 0;

    return share < 1 ? share : 1;
}

static void put_color(struct buffer *out, const char *key, const int cold[3], const int hot[3],
                      double warmth)
{
    put_format(out, " %s=\"#", key);
    for (int i = 0; i < 3; i++)
        put_format(out, "%02x", (unsigned)(cold[i] + (hot[i] - cold[i]) * warmth));
    put_char(out, '"');
}

static void put_outline(struct buffer *out, double warmth)
{
    put_color(out, "color", (const int[]){0x94, 0x9a, 0xa3}, (const int[]){0xc2, 0x24, 0x10},
              warmth);
    put_string(out, " penwidth=");
    put_fixed(out, 1 + 3 * warmth, 0, 1);
}

static void put_count(struct buffer *out, const char *before, struct tally count)
{
    if (count.is_known && count.value) {
        put_string(out, before);
        put_grouped(out, count.value, 0);
        put_string(out, count.value == 1 ? " call" : " calls");
    }
}

static void put_tooltip(struct dot_writer *writer, struct identity identity)
{
    const uint32_t parts[] = {identity.name, identity.signature, identity.file, identity.object};

    put_string(writer->out, " tooltip=\"");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        put_string(writer->out, i && parts[i] ? " " : "");
        put_text(writer, graph_text(writer->document->graph, parts[i]), TOOLTIP_BYTES);
    }
    put_char(writer->out, '"');
}

static void put_function(struct dot_writer *writer, uint32_t id)
{
    const struct graph *graph = writer->document->graph;
    const struct function *function = &graph->functions[id];
    const double own = heat(graph, function->self);
    struct buffer *out = writer->out;

    put_format(out, "  f%u [label=\"", (unsigned)id);
    put_text(writer, graph_text(graph, function->identity.name), NAME_WIDTH);
    put_string(out, "\\nself ");
    put_amount_and_share(out, writer->document->measure, function->self, graph->total);
    if (function->inclusive.is_known && function->inclusive.value != function->self) {
        put_string(out, "\\nincl ");
        put_amount_and_share(out, writer->document->measure, function->inclusive.value,
                             graph->total);
    }
    put_count(out, "\\n", function->calls);
    put_char(out, '"');
    put_tooltip(writer, function->identity);
    put_color(out, "fillcolor", (const int[]){0xf6, 0xf7, 0xf8}, (const int[]){0xff, 0x8a, 0x50},
              own * (2 - own));
    put_outline(out, heat(graph, function->weight));
    put_string(out, "];\n");
}

static void put_call(const struct dot_writer *writer, size_t arc)
{
    const struct graph *graph = writer->document->graph;
    const struct call *call = &graph->calls[arc];
    struct buffer *out = writer->out;

    put_format(out, "  f%u -> f%u [label=\" ", (unsigned)graph->arcs.items[arc].first,
               (unsigned)graph->arcs.items[arc].second);
    if (call->inclusive.is_known)
        put_amount(out, writer->document->measure, call->inclusive.value);
    put_count(out, call->inclusive.is_known ? "\\n " : "", call->count);
    put_char(out, '"');
    put_outline(out, heat(graph, call->inclusive.value));
    put_string(out, "];\n");
}

static bool joins_drawn_functions(const struct graph *graph, struct pair arc)
{
    return graph->functions[arc.first].is_kept && graph->functions[arc.second].is_kept &&
           arc.second != graph->other;
}

/* Calls under the least share are left out, but for the costliest way into each function. */
static void put_calls(const struct dot_writer *writer)
{
    const struct graph *graph = writer->document->graph;
    const double least = (double)llabs(graph->total) * writer->document->min_share / 100;
    const struct call **main_calls = ecalloc(graph->identities.count, sizeof(const struct call *));

    for (size_t i = 0; i < graph->arcs.count; i++) {
        const struct pair arc = graph->arcs.items[i];
        const struct call *best = main_calls[arc.second];

        if (joins_drawn_functions(graph, arc) && arc.first != arc.second &&
            (!best || llabs(graph->calls[i].inclusive.value) > llabs(best->inclusive.value)))
            main_calls[arc.second] = &graph->calls[i];
    }
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const struct pair arc = graph->arcs.items[i];
        const struct call *call = &graph->calls[i];

        if (joins_drawn_functions(graph, arc) &&
            (!call->inclusive.is_known || (double)llabs(call->inclusive.value) >= least ||
             main_calls[arc.second] == call || arc.first == arc.second))
            put_call(writer, i);
    }
    free(main_calls);
}

void write_dot(const struct document *document)
{
    const struct graph *graph = document->graph;
    struct dot_writer writer = {output(), .document = document};

    put_string(writer.out,
               "digraph profile {\n  graph [fontname=\"Helvetica\" labelloc=t label=\"");
    put_text(&writer, span_of(document->title), (size_t)2 * NAME_WIDTH);
    put_string(writer.out, "\\ntotal ");
    put_amount(writer.out, document->measure, graph->total);
    put_char(writer.out, ' ');
    put_text(&writer, span_of(document->measure.name), NAME_WIDTH);
    put_string(writer.out,
               "\"];\n"
               "  node [fontname=\"Helvetica\" fontsize=11 shape=box style=\"filled,rounded\"];\n"
               "  edge [fontname=\"Helvetica\" fontsize=9];\n");
    for (uint32_t function = 0; function < graph->identities.count; function++)
        if (graph->functions[function].is_kept)
            put_function(&writer, function);
    put_calls(&writer);
    put_string(writer.out, "}\n");
    buffer_free(&writer.printable);
}
