/* Functions by inclusive cost. Each folds open to its callers and callees. */
#include "dmt-html/sections/sections.h"

#include "text/number.h"

/*
 * Names would be most of a large page. Past this many functions a caller or callee is given by its
 * number alone, and lists.js adds the name.
 */
enum { FULLY_NAMED = 500 };

struct caller_blocks {
    struct buffer *out;
    const struct chapter *chapter;
};

static void put_neighbour(const struct caller_blocks *blocks, uint32_t function, bool is_named)
{
    const struct chapter *chapter = blocks->chapter;

    if (is_named || !has_anchor(chapter, function)) {
        put_reference(blocks->out, chapter, function, chapter->graph.functions[function].name);
    } else {
        open_link(blocks->out, chapter, function);
        put_char(blocks->out, '[');
        put_integer(blocks->out, function, 0);
        put_string(blocks->out, "]</a>");
    }
}

static void put_arc(const struct caller_blocks *blocks, const struct ranked_call *arc,
                    enum arc_side side)
{
    struct buffer *out = blocks->out;
    const struct function_ranking *graph = &blocks->chapter->graph;
    const struct ranked_function *callee = &graph->functions[arc->function[CALLEES]];
    const struct cell cost = arc->cost;
    const uint32_t owner = arc->function[!side];

    put_string(out, "<tr>");
    put_value_field(out, IN_ROW, cost);
    put_share_field(out, IN_ROW, percent_of(cost, graph->functions[owner].inclusive));
    open_field(out, IN_ROW, NULL);
    put_calls(out, arc->calls, arc->recursive_calls);
    if (callee->calls.kind) {
        put_char(out, '/');
        put_calls(out, callee->calls, callee->recursive_calls);
    }
    open_field(out, IN_ROW, NULL);
    put_neighbour(blocks, arc->function[side], owner < FULLY_NAMED);
}

static void put_arcs(const struct caller_blocks *blocks, uint32_t function, enum arc_side side)
{
    const struct function_ranking *graph = &blocks->chapter->graph;

    if (list_size(&graph->arcs[side], function))
        put_string(blocks->out, side == CALLERS ? "<tr><th colspan=\"4\">Called by"
                                                : "<tr><th colspan=\"4\">Calls");
    for (uint32_t i = 0; i < list_size(&graph->arcs[side], function); i++)
        put_arc(blocks, &graph->calls[list_of(&graph->arcs[side], function)[i]], side);
}

static void put_summary(struct buffer *out, const struct chapter *chapter, uint32_t index)
{
    const struct ranked_function *function = &chapter->graph.functions[index];

    put_string(out, "<summary><span>");
    open_link(out, chapter, index);
    put_integer(out, index, 0);
    put_string(out, "</a></span>");
    put_value_field(out, IN_SUMMARY, function->inclusive);
    put_share_field(out, IN_SUMMARY, percent_of(function->inclusive, chapter->total));
    open_field(out, IN_SUMMARY, NULL);
    put_calls(out, function->calls, function->recursive_calls);
    close_field(out, IN_SUMMARY);
    put_value_field(out, IN_SUMMARY, function->self);
    open_field(out, IN_SUMMARY, "name");
    put_function(out, function);
    put_string(out, "</span></summary>");
}

static void put_block(struct list *list, const struct caller_blocks *blocks, uint32_t index)
{
    struct buffer *out = blocks->out;
    const struct function_ranking *graph = &blocks->chapter->graph;
    const struct ranked_function *function = &graph->functions[index];

    put_string(out, "<details id=\"");
    put_string(out, blocks->chapter->prefix);
    put_char(out, 'm');
    put_integer(out, index, 0);
    put_string(out, "\">");
    put_summary(out, blocks->chapter, index);
    list_open_fold(list, list_size(&graph->arcs[CALLERS], index) +
                             list_size(&graph->arcs[CALLEES], index));
    put_arcs(blocks, index, CALLERS);
    put_string(out, "<tr class=\"own\">");
    put_value_field(out, IN_ROW, function->self);
    put_share_field(out, IN_ROW, percent_of(function->self, function->inclusive));
    put_string(out, "<td><td>its own code");
    put_arcs(blocks, index, CALLEES);
    list_close_fold(list);
}

void put_inclusive(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    const struct column *columns = slice->table->header.columns;
    const int inclusive = chapter->graph.inclusive_column;
    struct list list = {out, chapter->store->top, .holder = IN_SUMMARY, .class_name = "graph"};
    struct caller_blocks blocks = {.out = out, .chapter = chapter};

    list_heading(&list, SPAN("#"), false);
    list_column_heading(&list, inclusive == NO_COLUMN ? "incl_" : columns[inclusive].name, false);
    list_heading(&list, SPAN("Share"), false);
    list_heading(&list, SPAN("Calls"), false);
    list_column_heading(&list, columns[0].name, false);
    list_heading(&list, chapter->is_trace ? SPAN("Method") : SPAN("Function"), true);
    for (uint32_t i = 0; i < chapter->graph.count; i++)
        if (list_item(&list))
            put_block(&list, &blocks, i);
    list_close(&list);
}
