#include "dmt-html/ranking.h"

/* Returns the function that each row became, by row. The caller frees that. */
static uint32_t *add_slice(struct profile *profile, const struct slice *slice)
{
    const struct stored_table *table = slice->table;
    struct cell *cells = ecalloc(table->header.count, sizeof *cells);
    uint32_t *functions = ecalloc(table->row_count, sizeof *functions);

    profile_begin_table(profile, &table->header, SPAN(""));
    for (size_t i = 0; i < slice->count; i++) {
        for (int column = 0; column < (int)table->header.count; column++)
            cells[column] = table_cell(table, slice->rows[i], column);
        profile_add_row(profile, cells, cells);
        functions[slice->rows[i]] = profile->last_function;
    }
    free(cells);
    return functions;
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
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* Those that only calls know come last. */
static void rank_functions(struct function_ranking *ranking, const struct slice *slice)
{
    const struct stored_table *table = slice->table;
    const struct profile *profile = ranking->profile;
    const int calls = table_column(table, "calls"),
              recursive = table_column(table, "recursive_calls");
    const bool has_signatures = table_has(table, "signature");

    ranking->count = profile->graph.function_count;
    ranking->functions = ecalloc(ranking->count, sizeof *ranking->functions);
    for (uint32_t id = 0; id < ranking->count; id++) {
        const struct function_key key = profile->graph.functions[id].key;

        ranking->functions[id] = (struct ranked_function){
            profile_text(profile, key.name),
            profile_text(profile, has_signatures ? key.signature : key.file), .id = id};
    }
    for (size_t i = 0; i < slice->count; i++) {
        const uint32_t row = slice->rows[i];
        struct ranked_function *function = &ranking->functions[ranking->by_row[row]];

        function->self = table_cell(table, row, 0);
        function->inclusive = table_cell(table, row, ranking->inclusive_column);
        function->calls = table_cell(table, row, calls);
        function->recursive_calls = table_cell(table, row, recursive);
    }
    qsort(ranking->functions, slice->count, sizeof *ranking->functions, compare_functions);
}

static struct cell count_cell(struct known_count count)
{
    return count.is_known ? cell_count(count.value) : cell_empty();
}

static void rank_calls(struct function_ranking *ranking, const uint32_t *index_of)
{
    const struct callgraph *graph = &ranking->profile->graph;
    const size_t count = graph->arcs.count;
    struct ranked *order = ecalloc(count, sizeof *order);
    struct pair *ends = ecalloc(count, sizeof *ends);

    for (uint32_t arc = 0; arc < count; arc++)
        order[arc] = (struct ranked){
            {*callgraph_call_costs(graph, arc), ranking->profile->measure.scale}, arc};
    rank(order, count);
    ranking->calls = ecalloc(count, sizeof *ranking->calls);
    for (size_t i = 0; i < count; i++) {
        const struct call *call = &graph->calls[order[i].index];

        ends[i] = graph->arcs.items[order[i].index];
        ends[i] = (struct pair){index_of[ends[i].first], index_of[ends[i].second]};
        ranking->calls[i] =
            (struct ranked_call){{ends[i].first, ends[i].second},
                                 call->has_costs ? cell_decimal(order[i].cost) : cell_empty(),
                                 count_cell(call->count),
                                 count_cell(call->recursive_count)};
    }
    ranking->arcs[CALLERS] = arcs_by_callee(ranking->count, ends, count);
    ranking->arcs[CALLEES] = arcs_by_caller(ranking->count, ends, count);
    free(order);
    free(ends);
}

void graph_build(struct function_ranking *ranking, const struct slice *functions,
                 const struct slice *calls)
{
    const struct header *header = &functions->table->header;
    struct profile *profile = ranking->profile = emalloc(sizeof *profile);

    profile_open(profile, (struct profile_request){.need = NEEDS_GRAPH,
                                                   .wants_objects = true,
                                                   .keeps_rows_apart = true});
    ranking->inclusive_column = header_inclusive(header, header->columns[0].name);
    ranking->by_row = add_slice(profile, functions);
    if (calls)
        free(add_slice(profile, calls));
    profile_finish(profile);
    rank_functions(ranking, functions);

    uint32_t *index_of = ecalloc(ranking->count, sizeof *index_of);

    ranking->by_name = ecalloc(profile->texts.count, sizeof *ranking->by_name);
    for (uint32_t i = (uint32_t)ranking->count; i-- > 0;) {
        index_of[ranking->functions[i].id] = i;
        ranking->by_name[profile->graph.functions[ranking->functions[i].id].key.name] = i + 1;
    }
    for (size_t i = 0; i < functions->count; i++)
        ranking->by_row[functions->rows[i]] = index_of[ranking->by_row[functions->rows[i]]];
    rank_calls(ranking, index_of);
    free(index_of);
}

uint32_t graph_find(const struct function_ranking *ranking, struct span name)
{
    const uint32_t text = ranking->profile ? names_find(&ranking->profile->texts, name) : NO_ID;

    return text == NO_ID ? NO_ID : ranking->by_name[text] - 1;
}

void graph_free(struct function_ranking *ranking)
{
    if (ranking->profile)
        profile_close(ranking->profile);
    free(ranking->profile);
    free(ranking->functions);
    free(ranking->calls);
    free(ranking->by_row);
    free(ranking->by_name);
    lists_free(&ranking->arcs[CALLERS]);
    lists_free(&ranking->arcs[CALLEES]);
}
