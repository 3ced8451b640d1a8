#include "profile/load/line_table.h"

#include "base/diag.h"
#include "collections/sort.h"
#include "collections/tally.h"
#include "profile/load/table_kind.h"

#include "text/lex.h"

#include <math.h>

#define HOW_TO_RECORD "compile with -g, and record with Valgrind, perf, pprof or -pg"

enum { SELF, INCLUSIVE, FUNCTION, FILE_NAME, LINE, COLUMN_COUNT };

/* The other costs are left out, so that they cannot overflow or be refused. */
static void project(struct line_table *table, const struct header *header, int cost)
{
    struct header *own = &table->header;

    header_free(own);
    header_add(own, span_of(table->cost));
    header_add(own, SPAN("incl_"));
    table->places = erealloc(table->places, header->count + 2, sizeof(int));
    table->cells = erealloc(table->cells, 2 * (header->count + 2), sizeof(struct cell));
    table->places[SELF] = cost;
    table->places[INCLUSIVE] = header_inclusive(header, table->cost);
    for (int i = 0; i < (int)header->count; i++) {
        if (header->columns[i].role == ROLE_LABEL) {
            table->places[own->count] = i;
            header_add_label(own, span_of(header->columns[i].name));
        }
    }
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct line_table *table = (struct line_table *)sink;

    if (table->has_failed || !header_has(header, "file line") || table_rows_overlap(header) ||
        !is_first_view(&table->labels, header, source->probe.path))
        return false;

    const int cost = table_cost(header, table->cost, source->probe.path);

    table->has_table = table->has_failed = true;
    if (cost == NO_COLUMN)
        return false;
    if (!table->cost)
        table->cost = span_duplicate(span_of(header->columns[cost].name));
    project(table, header, cost);
    if (!header_has(header, "function")) {
        table->places[table->header.count] = NO_COLUMN;
        header_add(&table->header, SPAN("function"));
    }
    table->source = source;
    table->has_failed = !group_begin_table(table->group, &table->header, source->in);
    return !table->has_failed;
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct line_table *table = (struct line_table *)sink;
    struct cell *const named = table->cells, *const given = named + table->header.count;

    decimal_add(&table->whole, cell_number(&cells[table->places[SELF]]));
    if (!table->source->is_chosen)
        return;
    for (size_t i = 0; i < table->header.count; i++) {
        named[i] = table->places[i] == NO_COLUMN ? cell_empty() : cells[table->places[i]];
        given[i] = table->places[i] == NO_COLUMN ? cell_empty() : unrenamed[table->places[i]];
    }
    table->has_failed = !group_add(table->group, named, given);
}

void line_table_open(struct line_table *table, const char *cost)
{
    *table = (struct line_table){{begin, add, .takes_all_rows = true},
                                 .cost = cost ? span_duplicate(span_of(cost)) : NULL,
                                 .group = group_open_fixed("function,file,line")};
}

void line_table_close(struct line_table *table)
{
    group_close(table->group);
    header_free(&table->header);
    buffer_free(&table->labels);
    free(table->cost);
    free(table->lines);
    free(table->places);
    free(table->cells);
}

void line_table_load(struct line_table *table, struct source *source, const char *operand)
{
    static const struct question question = {
        "lines", {"inclusive"}, .more_views = "meta", .late = "match exclude where"};

    if (!source_open(source, operand))
        return;
    table->has_table = false;
    table->labels.size = 0;
    if (source->probe.reader && !source_provides(source, PROVIDES_LINES))
        diag_error("%s: %s has no source lines; " HOW_TO_RECORD, source->probe.path,
                   source->probe.reader->subject);
    else if (source_read(source, question, (struct row_sink *const[]){&table->sink, NULL}) &&
             !table->has_table)
        diag_error("%s: no table has a file and a line; write one with -v lines",
                   source->probe.path);
    source_close(source);
}

static struct costed_line line_at(const struct line_table *table, size_t row)
{
    struct cell cells[COLUMN_COUNT];

    group_row(table->group, row, cells);

    const struct decimal line = cell_number(&cells[LINE]);

    return (struct costed_line){
        cells[SELF], cells[INCLUSIVE], cell_text_at(cells, FUNCTION),
        cell_text_at(cells, FILE_NAME),
        .line = line.units > 0 && line.units <= UINT32_MAX && !line.scale ? line.units : UNKNOWN};
}

/* Gives each entry its place, by falling weights. The caller frees those. */
static uint32_t *rank_entries(const struct tally *tally)
{
    struct sort_key *order = ecalloc(tally_size(tally), sizeof *order);
    uint32_t *ranks = ecalloc(tally_size(tally), sizeof *ranks);

    for (uint32_t i = 0; i < tally_size(tally); i++)
        order[i] = (struct sort_key){~key_of_double(tally_shares(tally, i)[SELF]),
                                     ~key_of_double(tally_shares(tally, i)[INCLUSIVE]), i};
    sort_keys(order, tally_size(tally));
    for (uint32_t i = 0; i < tally_size(tally); i++)
        ranks[order[i].item] = i;
    free(order);
    return ranks;
}

/* Only lines that can be listed count, so that functions without a source do not crowd them out. */
static uint32_t weigh(struct tally *tally, struct span key, const struct costed_line *line)
{
    const uint32_t entry = tally_entry(tally, key);

    if (line->line != UNKNOWN) {
        tally_shares(tally, entry)[SELF] += fabs(decimal_to_double(cell_number(&line->self)));
        tally_shares(tally, entry)[INCLUSIVE] +=
            1 + fabs(decimal_to_double(cell_number(&line->inclusive)));
    }
    return entry;
}

/* No table says where a function is defined, but what is inlined mostly comes from headers. */
static bool is_header(struct span file)
{
    const char *dot = span_find_last_byte(file, '.');

    return span_find(file, "/include/") || span_starts(file, "/rustc/") ||
           (dot && is_one_of(span_between(dot, span_end(file)), ".h .hh .hpp .hxx .inl .tcc"));
}

static void order_lines(struct line_table *table, const struct costed_line *lines, size_t count)
{
    struct tally functions = {.width = 2}, files = {.width = 2};
    struct names file_names = {0};
    struct sort_key *order = ecalloc(count, sizeof *order);

    for (uint32_t i = 0; i < count; i++) {
        const struct pair file = {weigh(&functions, lines[i].function, &lines[i]),
                                  names_add(&file_names, lines[i].file)};

        order[i] = (struct sort_key){file.first, weigh(&files, KEY(file), &lines[i]), i};
    }

    uint32_t *function_ranks = rank_entries(&functions), *file_ranks = rank_entries(&files);

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t function = (uint32_t)order[i].major, file = (uint32_t)order[i].minor;
        const uint64_t comes_late =
            is_header(lines[i].file) || tally_shares(&files, file)[INCLUSIVE] <= 0;

        if (tally_shares(&functions, function)[INCLUSIVE] > 0)
            order[table->count++] = (struct sort_key){(uint64_t)function_ranks[function] << 32 |
                                                          comes_late << 31 | file_ranks[file],
                                                      (uint64_t)lines[i].line, i};
    }
    sort_keys(order, table->count);
    table->lines = ecalloc(table->count, sizeof *table->lines);
    for (size_t i = 0; i < table->count; i++) {
        table->lines[i] = lines[order[i].item];
        table->lines[i].rank = (uint32_t)(order[i].major >> 32);
    }
    tally_free(&functions);
    tally_free(&files);
    names_free(&file_names);
    free(function_ranks);
    free(file_ranks);
    free(order);
}

bool line_table_finish(struct line_table *table)
{
    const size_t count = group_row_count(table->group);

    if (table->has_failed || !table->source)
        return false;

    struct costed_line *lines = ecalloc(count, sizeof *lines);

    for (size_t row = 0; row < count; row++)
        lines[row] = line_at(table, row);
    order_lines(table, lines, count);
    free(lines);
    if (count && !table->count && !table->is_optional)
        diag_error("the source lines of these functions are unknown; " HOW_TO_RECORD);
    return table->count || !count;
}
