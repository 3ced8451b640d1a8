#include "dmt-html/model/index.h"

struct function_columns name_columns(const struct header *header, const char *column)
{
    const bool is_end = strcmp(column, "function") != 0;
    struct function_columns columns = {header_column(header, column), .object = NO_COLUMN};
    struct buffer name = {0};

    put_format(&name, "%s_signature", column);
    columns.signature = header_column(header, is_end ? buffer_string(&name) : "signature");
    name.size = 0;
    put_format(&name, "%s_file", column);
    columns.file = header_column(header, is_end ? buffer_string(&name) : "file");
    columns.object = is_end ? NO_COLUMN : header_column(header, "object");
    buffer_free(&name);
    return columns;
}

struct function_name name_in_row(const struct cell *row, struct function_columns columns)
{
    const struct span name = cell_text_at(row, columns.name);

    return (struct function_name){
        name.size ? name : SPAN(UNKNOWN_NAME), cell_text_at(row, columns.file),
        cell_text_at(row, columns.object), cell_text_at(row, columns.signature)};
}

static bool is_bare(struct function_name name)
{
    return !name.file.size && !name.object.size && !name.signature.size;
}

uint32_t index_find(const struct function_index *index, struct function_name name,
                    bool is_file_certain)
{
    if (!index->count)
        return NO_ID;
    if (index->profile->basis == STACK_PART && !index->profile->has_qualifiers)
        name = (struct function_name){.name = name.name};

    const uint32_t function = profile_find(index->profile, name, is_file_certain);

    return function != NO_ID && index->entries[function].has_namesakes && is_bare(name) &&
                   !is_bare(profile_function_name(index->profile, function))
               ? NO_ID
               : function;
}

struct cell index_self(const struct function_index *index, uint32_t function)
{
    const struct callgraph *graph = &index->profile->graph;

    return graph->functions[function].is_listed
               ? index_cost(index, *callgraph_self(graph, function))
               : cell_empty();
}

/* Rounded calls can add up to a little more than there is. */
static struct cell bounded_sum(const struct function_index *index, int64_t sum)
{
    const int64_t whole = index->profile->whole;

    return index_cost(index, index->profile->has_estimated_calls && sum > whole ? whole : sum);
}

struct cell index_inclusive(const struct function_index *index, uint32_t function)
{
    const struct callgraph *graph = &index->profile->graph;
    const int64_t cost = *callgraph_inclusive(graph, function);

    if (!graph->functions[function].has_inclusive)
        return cell_empty();
    return graph->functions[function].is_listed ? index_cost(index, cost)
                                                : bounded_sum(index, cost);
}

/* gprof rounds the many calls that leave a cycle, and the few that enter it lose less by that. */
struct cell index_cycle_cost(const struct function_index *index, uint32_t function)
{
    const struct callgraph *graph = &index->profile->graph;
    const int64_t entering = index->entering ? index->entering[graph->cycles.of_node[function]] : 0;

    return bounded_sum(index, entering ? entering : *callgraph_cycle_costs(graph, function));
}

/* As in dmtracedump's page, whose anchors ours are. */
static int compare_functions(const void *left, const void *right, void *context)
{
    const struct profile *profile = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const uint64_t a_cost = count_magnitude(*callgraph_weight(&profile->graph, a));
    const uint64_t b_cost = count_magnitude(*callgraph_weight(&profile->graph, b));

    if (a_cost != b_cost)
        return a_cost > b_cost ? -1 : 1;

    const struct function_name a_name = profile_function_name(profile, a);
    const struct function_name b_name = profile_function_name(profile, b);
    int order = span_compare(a_name.name, b_name.name);

    order = order ? order : span_compare(a_name.signature, b_name.signature);
    return order ? order : (a > b) - (a < b);
}

static void find_namesakes(struct function_index *index)
{
    const struct function *functions = index->profile->graph.functions;
    uint32_t *counts = ecalloc(index->profile->texts.count, sizeof *counts);

    for (uint32_t i = 0; i < index->count; i++)
        counts[functions[i].key.name]++;
    for (uint32_t i = 0; i < index->count; i++)
        index->entries[i].has_namesakes = counts[functions[i].key.name] > 1;
    free(counts);
}

static void link_rows(struct function_index *index, const struct slice *rows)
{
    const struct function_columns columns = name_columns(&rows->sheet->header, "function");

    index->of_row = ecalloc(rows->count, sizeof *index->of_row);
    for (uint32_t i = 0; i < rows->count; i++) {
        const uint32_t function = index_find(index, name_in_row(rows->rows[i], columns), false);

        index->of_row[i] = function;
        if (function != NO_ID && index->entries[function].row_count++ == 0) {
            index->entries[function].row = rows->rows[i];
            index->entries[function].place = i;
        }
    }
}

/* The filters have chosen the rows, but not the functions that only calls know. */
static bool is_chosen(const struct function_index *index, uint32_t function,
                      const struct filter_settings *filter)
{
    return index->entries[function].row ||
           (!index->profile->graph.functions[function].is_listed && !filter->conditions &&
            filter_keeps_function(filter, profile_function_name(index->profile, function).name));
}

void index_open(struct function_index *index, struct profile *profile, const struct slice *rows,
                const struct filter_settings *filter)
{
    const uint32_t count = profile->graph.function_count;

    *index = (struct function_index){profile,
                                     {.profile = profile},
                                     .count = count,
                                     .entries = ecalloc(count, sizeof *index->entries),
                                     .ranked = ecalloc(count, sizeof *index->ranked)};
    for (uint32_t function = 0; function < count; function++) {
        index->ranked[function] = function;
        index->entries[function].place = NO_ID;
        index->has_inclusive |=
            profile->graph.arcs.count || *callgraph_weight(&profile->graph, function) !=
                                             *callgraph_self(&profile->graph, function);
    }
    qsort_r(index->ranked, count, sizeof *index->ranked, compare_functions, profile);
    find_namesakes(index);
    link_rows(index, rows);
    for (uint32_t rank = 0, place = 0; rank < count; rank++) {
        struct index_entry *entry = &index->entries[index->ranked[rank]];

        entry->number = rank;
        if (is_chosen(index, index->ranked[rank], filter) && place++ < entry->place)
            entry->place = place - 1;
    }
}

void index_add_lines(struct function_index *index, const struct line_table *table)
{
    struct pair *owners = ecalloc(table->count, sizeof *owners);

    for (uint32_t i = 0; i < table->count; i++) {
        const struct costed_line *line = &table->lines[i];
        const uint32_t function =
            line->line == UNKNOWN
                ? NO_ID
                : index_find(index, (struct function_name){line->function, .file = line->file},
                             false);

        owners[i].first = function == NO_ID ? index->count : function;
    }
    index->lines = arcs_by_caller((size_t)index->count + 1, owners, table->count);
    free(owners);
}

static void sum_entering_calls(struct function_index *index)
{
    const struct callgraph *graph = &index->profile->graph;

    index->entering = ecalloc(graph->cycles.count, sizeof *index->entering);
    for (uint32_t arc = 0; arc < graph->arcs.count; arc++)
        if (!callgraph_recurses(graph, arc))
            count_add(&index->entering[graph->cycles.of_node[graph->arcs.items[arc].second]],
                      *callgraph_call_costs(graph, arc));
}

void index_add_cycles(struct function_index *index)
{
    const struct components *components = &index->profile->graph.cycles;
    struct buffer name = {0};

    index->of_cycle = ecalloc(components->count, sizeof *index->of_cycle);
    index->cycle_of = ecalloc(components->count, sizeof *index->cycle_of);
    if (index->profile->has_estimated_calls)
        sum_entering_calls(index);
    memset(index->cycle_of, 0xff, components->count * sizeof *index->cycle_of);
    for (const uint32_t *function = index->ranked; function < index->ranked + index->count;
         function++) {
        const uint32_t component = components->of_node[*function];

        if (!is_in_cycle(components, *function) || index->cycle_of[component] != NO_ID ||
            index->entries[*function].place == NO_ID)
            continue;
        name.size = 0;
        put_cycle_name(&name, index->profile, component);
        while (names_find(&index->cycles, buffer_span(&name)) != NO_ID)
            put_char(&name, '\'');
        index->cycle_of[component] = names_add(&index->cycles, buffer_span(&name));
        index->of_cycle[index->cycle_of[component]] = *function;
    }
    buffer_free(&name);
}

void index_close(struct function_index *index)
{
    peek_free(&index->peek);
    lists_free(&index->lines);
    names_free(&index->cycles);
    free(index->entries);
    free(index->ranked);
    free(index->of_row);
    free(index->of_cycle);
    free(index->cycle_of);
    free(index->entering);
}
