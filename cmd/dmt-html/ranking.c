#include "dmt-html/ranking.h"

#include "text/lex.h"

#define ANY_QUALIFIER (NO_ID - 1)

/* The inclusive twin of the functions' first column: incl_us for self_us, incl_Ir for Ir. */
static int inclusive_column(const struct stored_table *table, const struct stored_table *functions)
{
    struct span cost = span_of(functions->header.columns[0].name);
    struct buffer name = {0};

    lex_literal(&cost, "self_");
    put_string(&name, "incl_");
    put_span(&name, cost);

    const int column = table_column(table, buffer_string(&name));

    buffer_free(&name);
    return column;
}

static struct ranked_function *add_function(struct function_ranking *graph, struct span name,
                                            struct span qualifier)
{
    RESERVE(graph->functions, graph->capacity, graph->count + 1);
    graph->functions[graph->count] =
        (struct ranked_function){name, qualifier, NO_ID, .first_arc = {NO_ID, NO_ID}};
    return &graph->functions[graph->count++];
}

/* The first function to claim a key keeps it. */
static void add_key(struct function_ranking *graph, uint32_t name, uint32_t qualifier,
                    size_t function)
{
    if (pairs_find(&graph->keys, name, qualifier) != NO_ID)
        return;
    RESERVE(graph->by_key, graph->key_capacity, graph->keys.count + 1);
    graph->by_key[pairs_append(&graph->keys, name, qualifier)] = (uint32_t)function;
}

static uint32_t find(const struct function_ranking *graph, uint32_t name, uint32_t qualifier)
{
    const uint32_t key = pairs_find(&graph->keys, name, qualifier);

    return key == NO_ID ? NO_ID : graph->by_key[key];
}

uint32_t graph_find(const struct function_ranking *graph, uint32_t name)
{
    return name == NO_ID ? NO_ID : find(graph, name, ANY_QUALIFIER);
}

/* A member of a cycle has no inclusive cost, and at least its own. */
static struct decimal weight(const struct ranked_function *function)
{
    return cell_number(function->inclusive.kind ? &function->inclusive : &function->self);
}

static int compare_functions(const void *left, const void *right)
{
    const struct ranked_function *a = left, *b = right;
    int order = decimal_compare(weight(b), weight(a));

    order = order ? order : span_compare(a->name, b->name);
    order = order ? order : span_compare(a->qualifier, b->qualifier);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static void add_functions(struct function_ranking *graph, const struct slice *slice)
{
    const struct stored_table *table = slice->table;
    const int name = table_column(table, "function"), calls = table_column(table, "calls");
    const int recursive_calls = table_column(table, "recursive_calls");

    for (size_t i = 0; i < slice->count; i++) {
        const uint32_t row = slice->rows[i];
        struct ranked_function *function = add_function(
            graph, table_text(table, row, name), table_text(table, row, graph->qualifier_column));

        function->row = row;
        function->self = table_cell(table, row, 0);
        function->inclusive = table_cell(table, row, graph->inclusive_column);
        function->calls = table_cell(table, row, calls);
        function->recursive_calls = table_cell(table, row, recursive_calls);
    }
    if (graph->count)
        qsort(graph->functions, graph->count, sizeof *graph->functions, compare_functions);
    graph->by_row = ecalloc(table->row_count, sizeof *graph->by_row);
    for (size_t i = 0; i < graph->count; i++) {
        const uint32_t row = graph->functions[i].row, id = table_id(table, row, name);

        graph->by_row[row] = (uint32_t)i;
        add_key(graph, id, table_id(table, row, graph->qualifier_column), i);
        add_key(graph, id, ANY_QUALIFIER, i);
    }
}

/* The columns that name one end of a call. */
struct end {
    int name, qualifier;
    bool is_exact; /* another signature is another method; another file may be inlined code */
};

static struct end find_end(const struct stored_table *calls, const struct stored_table *functions,
                           enum arc_side side)
{
    static const char *const columns[][3] = {
        [CALLERS] = {"caller", "caller_signature", "caller_file"},
        [CALLEES] = {"callee", "callee_signature", "callee_file"},
    };
    const bool is_exact = table_has(functions, "signature") && table_has(calls, columns[side][1]);

    return (struct end){table_column(calls, columns[side][0]),
                        table_column(calls, columns[side][is_exact ? 1 : 2]), is_exact};
}

static uint32_t function_at(struct function_ranking *graph, const struct stored_table *calls,
                            uint32_t row, const struct end *end)
{
    const uint32_t name = table_id(calls, row, end->name);
    const uint32_t qualifier = table_id(calls, row, end->qualifier);
    uint32_t function = find(graph, name, qualifier);

    if (function == NO_ID && !end->is_exact)
        function = graph_find(graph, name);
    if (function != NO_ID)
        return function;
    add_key(graph, name, qualifier, graph->count);
    add_function(graph, table_text(calls, row, end->name), table_text(calls, row, end->qualifier));
    return (uint32_t)graph->count - 1;
}

static void add_arcs(struct function_ranking *graph, const struct slice *calls,
                     const struct stored_table *functions)
{
    const struct stored_table *table = calls->table;
    const struct end ends[] = {find_end(table, functions, CALLERS),
                               find_end(table, functions, CALLEES)};
    struct ranked *order = ecalloc(calls->count, sizeof *order);

    graph->arc_cost_column = inclusive_column(table, functions);
    graph->arcs = ecalloc(calls->count, sizeof *graph->arcs);
    for (size_t i = 0; i < calls->count; i++) {
        const struct cell cost = table_cell(table, calls->rows[i], graph->arc_cost_column);

        order[i] = (struct ranked){cell_number(&cost), calls->rows[i]};
    }
    rank(order, calls->count);
    for (uint32_t i = (uint32_t)calls->count; i-- > 0;) {
        struct arc *arc = &graph->arcs[i];

        arc->row = order[i].index;
        for (int side = CALLERS; side <= CALLEES; side++)
            arc->function[side] = function_at(graph, table, arc->row, &ends[side]);
        /* An arc is among the callers of its callee, and the callees of its caller. */
        for (int side = CALLERS; side <= CALLEES; side++) {
            uint32_t *first = &graph->functions[arc->function[!side]].first_arc[side];

            arc->next[side] = *first;
            *first = i;
        }
    }
    free(order);
}

void graph_build(struct function_ranking *graph, const struct slice *functions,
                 const struct slice *calls)
{
    const struct stored_table *table = functions->table;

    graph->qualifier_column =
        table_column(table, table_has(table, "signature") ? "signature" : "file");
    graph->inclusive_column = inclusive_column(table, table);
    add_functions(graph, functions);
    if (calls)
        add_arcs(graph, calls, table);
}

void graph_free(struct function_ranking *graph)
{
    free(graph->functions);
    free(graph->by_row);
    free(graph->arcs);
    free(graph->by_key);
    pairs_free(&graph->keys);
}
