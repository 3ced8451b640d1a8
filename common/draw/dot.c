#include "draw/dot.h"

#include "text/escape.h"
#include "text/number.h"

/* Graphviz refuses a string of 16 KB, and one long name would stretch the whole picture. */
enum { NAME_WIDTH = 60, TOOLTIP_BYTES = 1000 };

struct dot_writer {
    struct buffer *out;
    const struct pruned_graph *pruned;
    struct measure measure;
    struct buffer printable;
    bool is_in_tooltip;
};

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The inside of a quoted string. Graphviz expands \N and &lt; there, and \N twice in a tooltip. */
static void put_quoted(const struct dot_writer *writer, struct span text)
{
    struct buffer *out = writer->out;

    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\\' && writer->is_in_tooltip)
            put_string(out, "\\\\");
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
        put_quoted(writer, text);
        return;
    }
    while (is_continuation(text.data[head]))
        head--;
    for (tail = text.size - size / 2; is_continuation(text.data[tail]);)
        tail++;
    put_quoted(writer, span_take(text, head));
    put_string(writer->out, "...");
    put_quoted(writer, span_drop(text, tail));
}

/* From 0 to 1. */
static double heat(const struct dot_writer *writer, int64_t amount)
{
    const uint64_t total = count_magnitude(writer->pruned->whole);
    const double share = total ? (double)count_magnitude(amount) / (double)total : 0;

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

static void put_count(struct buffer *out, const char *before, struct known_count count)
{
    if (count.is_known && count.value) {
        put_string(out, before);
        put_grouped(out, count.value, 0);
        put_string(out, count.value == 1 ? " call" : " calls");
    }
}

static void put_tooltip(struct dot_writer *writer, struct function_key key)
{
    const uint32_t parts[] = {key.name, key.signature, key.file, key.object};

    put_string(writer->out, " tooltip=\"");
    writer->is_in_tooltip = true;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        put_string(writer->out, i && parts[i] ? " " : "");
        put_text(writer, writer->pruned->texts->items[parts[i]], TOOLTIP_BYTES);
    }
    writer->is_in_tooltip = false;
    put_char(writer->out, '"');
}

static void put_function(struct dot_writer *writer, uint32_t id)
{
    const struct pruned_graph *pruned = writer->pruned;
    const struct function *function = &pruned->graph->functions[id];
    const int64_t self = *callgraph_self(pruned->graph, id);
    const int64_t inclusive = *callgraph_inclusive(pruned->graph, id);
    const double own = heat(writer, self);
    struct buffer *out = writer->out;

    put_format(out, "  f%u [label=\"", (unsigned)id);
    put_text(writer, pruned->texts->items[function->key.name], NAME_WIDTH);
    if (function->is_listed) {
        put_string(out, "\\nself ");
        put_amount_and_share(out, writer->measure, self, pruned->whole);
    }
    if (function->has_inclusive && inclusive != self) {
        put_string(out, "\\nincl ");
        put_amount_and_share(out, writer->measure, inclusive, pruned->whole);
    }
    put_count(out, "\\n", function->calls);
    put_char(out, '"');
    put_tooltip(writer, function->key);
    put_color(out, "fillcolor", (const int[]){0xf6, 0xf7, 0xf8}, (const int[]){0xff, 0x8a, 0x50},
              own * (2 - own));
    put_outline(out, heat(writer, pruned->weights[id]));
    put_string(out, "];\n");
}

static void put_call(const struct dot_writer *writer, uint32_t arc)
{
    const struct callgraph *graph = writer->pruned->graph;
    const struct call *call = &graph->calls[arc];
    struct buffer *out = writer->out;

    put_format(out, "  f%u -> f%u [label=\" ", (unsigned)graph->arcs.items[arc].first,
               (unsigned)graph->arcs.items[arc].second);
    if (call->has_costs)
        put_amount(out, writer->measure, *callgraph_call_costs(graph, arc));
    put_count(out, call->has_costs ? "\\n " : "", call_count(call));
    put_char(out, '"');
    put_outline(out, heat(writer, *callgraph_call_costs(graph, arc)));
    put_string(out, "];\n");
}

static bool is_drawable(const struct pruned_graph *pruned, uint32_t arc)
{
    const struct pair ends = pruned->graph->arcs.items[arc];

    return !pruned->graph->calls[arc].is_left_out && pruned->is_kept[ends.first] &&
           pruned->is_kept[ends.second] && ends.second != pruned->other;
}

static uint64_t size_of_call(const struct callgraph *graph, uint32_t arc)
{
    return count_magnitude(*callgraph_call_costs(graph, arc));
}

/* Calls under the least share are left out, but for the costliest way into each function. */
static void put_calls(const struct dot_writer *writer)
{
    const struct pruned_graph *pruned = writer->pruned;
    const struct callgraph *graph = pruned->graph;
    const double least = (double)count_magnitude(pruned->whole) * pruned->min_share / 100;
    uint32_t *main_calls = ecalloc(graph->function_count, sizeof *main_calls); /* arcs, plus 1 */

    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        const struct pair ends = graph->arcs.items[arc];
        const uint32_t best = main_calls[ends.second];

        if (is_drawable(pruned, arc) && ends.first != ends.second &&
            (!best || size_of_call(graph, arc) > size_of_call(graph, best - 1)))
            main_calls[ends.second] = arc + 1;
    }
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        const struct pair ends = graph->arcs.items[arc];

        if (is_drawable(pruned, arc) &&
            (!graph->calls[arc].has_costs || (double)size_of_call(graph, arc) >= least ||
             main_calls[ends.second] == arc + 1 || ends.first == ends.second))
            put_call(writer, arc);
    }
    free(main_calls);
}

void put_dot(struct buffer *out, const struct pruned_graph *pruned, struct measure measure,
             const char *title)
{
    struct dot_writer writer = {out, pruned, .measure = measure};

    put_string(out, "digraph profile {\n  graph [fontname=\"Helvetica\" labelloc=t label=\"");
    put_text(&writer, span_of(title), (size_t)2 * NAME_WIDTH);
    put_string(out, "\\ntotal ");
    put_amount(out, measure, pruned->whole);
    put_char(out, ' ');
    put_text(&writer, span_of(measure.name), NAME_WIDTH);
    put_string(out,
               "\"];\n"
               "  node [fontname=\"Helvetica\" fontsize=11 shape=box style=\"filled,rounded\"];\n"
               "  edge [fontname=\"Helvetica\" fontsize=9];\n");
    for (uint32_t function = 0; function < pruned->graph->function_count; function++)
        if (pruned->is_kept[function])
            put_function(&writer, function);
    put_calls(&writer);
    put_string(out, "}\n");
    buffer_free(&writer.printable);
}
