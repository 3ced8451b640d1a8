#include "gprof-flat/views.h"

#include "base/diag.h"
#include "collections/names.h"
#include "collections/sort.h"
#include "text/lex.h"

/* Sorted calls lie all over memory, so their rows are fetched this far ahead. */
#define LOOKAHEAD ((size_t)8)

/* The view's columns, with the unit in place of each word "s". */
static struct rows *open_view(const struct view *view, struct span unit, const char *more_columns)
{
    struct header header = {0};
    struct buffer name = {0};

    for (struct span columns = span_of(view->columns); columns.size; name.size = 0) {
        for (struct span column = lex_word(&columns); column.size;) {
            const struct span word = lex_until(&column, '_');

            put_span(&name, span_is(word, "s") ? unit : word);
            put_string(&name, column.size ? "_" : "");
        }
        header_add(&header, buffer_span(&name));
    }
    header_add_all(&header, more_columns);

    struct rows *rows = rows_open(view, &header);

    header_free(&header);
    buffer_free(&name);
    return rows;
}

struct views views_open(const struct gprof_request *request, struct span source,
                        struct span dimension, bool has_lines)
{
    const struct span unit = span_is(dimension, "seconds") ? SPAN("s") : dimension;

    if (request->names->file && !has_lines && !view_is_chosen(&request->views[LINES]))
        diag_warning(source.data, "--mod-filename changes nothing here: it needs -v lines");
    return (struct views){
        .functions = open_view(&request->views[FUNCTIONS], unit, has_lines ? "file line" : ""),
        .graph = open_view(&request->views[GRAPH], unit, ""),
        .calls = open_view(&request->views[CALLS], unit, ""),
        .lines = open_view(&request->views[LINES], unit, ""),
        .meta = rows_open(&request->views[META], NULL),
        .source = source,
        .has_lines = has_lines,
    };
}

void views_close(struct views *views)
{
    rows_close(views->functions);
    rows_close(views->graph);
    rows_close(views->calls);
    rows_close(views->lines);
    rows_close(views->meta);
}

static struct cell cell_ordinal(int64_t number)
{
    return number > 0 ? cell_count(number) : cell_empty();
}

static struct place place_of(const struct views *views, struct span name)
{
    struct place place = views->has_lines ? split_place(name) : (struct place){.function = name};

    if (place.function.size == 0)
        place.function = SPAN(UNKNOWN_NAME);
    return place;
}

void views_add_line(const struct views *views, struct cell self, struct place place)
{
    rows_add(views->lines,
             (const struct cell[]){self, cell_text(place.file), cell_ordinal(place.line),
                                   cell_text(place.function), cell_text(views->source)});
}

void views_add_function(const struct views *views, const struct function_row *row)
{
    const struct place place = place_of(views, row->name);

    if (views->lines && views->has_lines)
        views_add_line(views, row->self, place);
    if (views->functions)
        rows_add(views->functions,
                 (const struct cell[]){row->self, row->inclusive, row->calls, row->recursive_calls,
                                       row->self_per_call, row->inclusive_per_call,
                                       cell_text(place.function), cell_ordinal(row->cycle),
                                       cell_text(views->source), cell_text(place.file),
                                       cell_ordinal(place.line)});
}

void views_add_entry(const struct views *views, const struct function_row *row)
{
    rows_add(views->graph,
             (const struct cell[]){row->self, row->inclusive, row->calls, row->recursive_calls,
                                   cell_text(place_of(views, row->name).function),
                                   cell_ordinal(row->cycle), cell_ordinal(row->index),
                                   cell_text(views->source)});
}

struct ranked_name {
    struct span name;
    uint32_t id;
};

static int compare_names(const void *a, const void *b)
{
    return span_compare(((const struct ranked_name *)a)->name,
                        ((const struct ranked_name *)b)->name);
}

/* Sorts the names, and returns where each one went; equal names share a place. */
static uint32_t *rank_names(struct ranked_name *names, size_t count)
{
    uint32_t *ranks = ecalloc(count, sizeof *ranks);

    qsort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0, rank = 0; i < count; i++) {
        if (!span_equal(names[i].name, names[rank].name))
            rank = i;
        ranks[names[i].id] = rank;
    }
    return ranks;
}

/* Sorting by the names' ranks takes a third of the table's time, and half of its memory. */
static void add_sorted_calls(const struct views *views, const struct ranked_name *names,
                             const uint32_t *ranks, const struct gprof_call *calls, size_t count)
{
    struct sort_key *order = ecalloc(count, sizeof *order);
    struct decimal total = {0, 0};
    bool has_total = true;

    for (uint32_t i = 0; i < count; i++) {
        const uint64_t caller = ranks[calls[i].caller], callee = ranks[calls[i].callee];

        order[i] = (struct sort_key){~(uint64_t)calls[i].count, caller << 32 | callee, i};
        has_total &= count_add(&total.units, calls[i].count);
    }
    sort_keys(order, count);
    if (has_total)
        rows_set_total(views->calls, total);
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * LOOKAHEAD < count) {
            __builtin_prefetch(&calls[order[i + 2 * LOOKAHEAD].item].inclusive);
            __builtin_prefetch(&names[(uint32_t)order[i + 2 * LOOKAHEAD].minor]);
            __builtin_prefetch(names[(uint32_t)order[i + LOOKAHEAD].minor].name.data);
        }
        rows_add(views->calls,
                 (const struct cell[]){cell_count((int64_t)~order[i].major),
                                       cell_figure(calls[order[i].item].inclusive),
                                       cell_text(names[order[i].minor >> 32].name),
                                       cell_text(names[(uint32_t)order[i].minor].name),
                                       cell_text(views->source)});
    }
    free(order);
}

void views_add_calls(const struct views *views, const struct span *names, size_t name_count,
                     const struct gprof_call *calls, size_t count)
{
    struct ranked_name *sorted = ecalloc(name_count, sizeof *sorted);

    for (uint32_t i = 0; i < name_count; i++)
        sorted[i] = (struct ranked_name){place_of(views, names[i]).function, i};

    uint32_t *ranks = rank_names(sorted, name_count);

    add_sorted_calls(views, sorted, ranks, calls, count);
    free(ranks);
    free(sorted);
}

void views_add_meta(const struct views *views, const char *key, struct cell value)
{
    rows_add_meta(views->meta, key, value, views->source);
}
