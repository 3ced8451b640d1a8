/*
 * From operands to a series' parts. One breakdown sums all rows, by the rules of table/group.h;
 * whenever the source or snapshot changes, its sums move on to the part that they belong to.
 */
#include "profile/series/loader.h"

#include "base/diag.h"
#include "collections/tally.h"
#include "profile/load/table_kind.h"
#include "text/lex.h"

static void end_part(struct series_loader *loader)
{
    struct group *group = loader->breakdown.group;

    for (size_t i = 0; i < loader->pending_count; i++) {
        const uint32_t row = loader->pending[i];

        series_append(loader->series, row, loader->part, group_cost(group, row, 0));
        loader->series->rows[row].is_pending = false;
        group_clear_row(group, row);
    }
    loader->pending_count = 0;
    loader->part = NO_ID;
}

static struct span kept_text(struct series_loader *loader, struct span text)
{
    const uint32_t id = names_add(&loader->texts, text);

    return loader->texts.items[id];
}

static void enter_part(struct series_loader *loader, struct span source, int64_t snapshot)
{
    struct series *series = loader->series;

    if (loader->part != NO_ID && series->parts[loader->part].snapshot == snapshot &&
        span_equal(series->parts[loader->part].source, source))
        return;
    end_part(loader);
    buffer_set(&loader->scratch, KEY(loader->input_count));
    put_span(&loader->scratch, KEY(snapshot));
    put_span(&loader->scratch, source);
    loader->part = names_add(&loader->part_keys, buffer_span(&loader->scratch));
    if (loader->part < series->part_count)
        return;
    RESERVE(series->parts, series->part_capacity, series->part_count + 1);
    series->parts[series->part_count++] =
        (struct series_part){kept_text(loader, source), snapshot, (uint32_t)loader->input_count,
                             NO_ID, .costs = loader->other_costs};
}

/* A table without the cost is read all the same, for the names of its runs. */
static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct series_loader *loader = (struct series_loader *)sink;
    struct breakdown *breakdown = &loader->breakdown;

    if (table_kind(header) == TABLE_META)
        return false;
    breakdown->name = loader->input.name.data = kept_text(loader, source->in->source).data;
    loader->input.name.size = source->in->source.size;
    loader->source_column = header_column(header, "source");
    loader->snapshot_column = header_column(header, "snapshot");
    loader->other_costs = NO_ID;
    if (breakdown->group && header_cost(header, buffer_string(&breakdown->terms->cost)) < 0) {
        loader->scratch.size = 0;
        put_columns(&loader->scratch, header, ", ", holds_numbers);
        loader->other_costs = names_add(&loader->texts, buffer_span(&loader->scratch));
        return true;
    }
    /* Only a saved table can hold a second view of the same runs. */
    if (source->probe.reader || !loader->has_table)
        breakdown->labels.size = 0;
    loader->has_table = true;
    loader->series->do_pieces_add &= !table_rows_overlap(header);
    return breakdown->sink.begin(&breakdown->sink, source, header);
}

static void note_pending(struct series_loader *loader, size_t row)
{
    struct series *series = loader->series;

    if (row == series->row_count) {
        RESERVE(series->rows, series->row_capacity, row + 1);
        series->rows[series->row_count++] = (struct series_row){0};
    }
    if (series->rows[row].is_pending)
        return;
    series->rows[row].is_pending = true;
    RESERVE(loader->pending, loader->pending_capacity, loader->pending_count + 1);
    loader->pending[loader->pending_count++] = (uint32_t)row;
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct series_loader *loader = (struct series_loader *)sink;
    struct breakdown *breakdown = &loader->breakdown;
    const struct span source = cell_text_at(cells, loader->source_column);
    const int snapshot = loader->snapshot_column;

    enter_part(loader, source.size ? source : loader->input.name,
               snapshot != NO_COLUMN && cells[snapshot].kind == CELL_NUMBER
                   ? cells[snapshot].number.units
                   : UNKNOWN);
    if (loader->input.is_ranked) {
        loader->input.is_ranked =
            decimal_compare_magnitude(cell_number(cells), loader->last_cost) <= 0;
        loader->last_cost = cell_number(cells);
    }
    if (loader->other_costs != NO_ID || breakdown->has_failed)
        return;
    breakdown->sink.add(&breakdown->sink, cells, unrenamed);
    if (group_last_row(breakdown->group) != SIZE_MAX)
        note_pending(loader, group_last_row(breakdown->group));
}

static void begin_input(struct series_loader *loader, uint32_t operand, bool is_table)
{
    loader->input = (struct series_input){.operand = operand,
                                          .is_table = is_table,
                                          .is_ranked = is_table,
                                          .first_fact = (uint32_t)loader->facts.sources.count};
    loader->last_cost = (struct decimal){INT64_MAX, 0};
    loader->earlier_losses = loader->facts.stated_losses;
    loader->source_column = NO_COLUMN;
    loader->has_table = false;
}

/* Rows without a source are the sum of all that their table's meta view describes. */
static void end(struct row_sink *sink, const struct input *in)
{
    struct series_loader *loader = (struct series_loader *)sink;
    struct series_input *input = &loader->input;

    end_part(loader);
    input->name = kept_text(loader, in->source);
    input->end_of_facts = (uint32_t)loader->facts.sources.count;
    input->is_damaged = in->has_errors || input_is_broken(in) ||
                        (input->is_table && loader->source_column == NO_COLUMN &&
                         loader->facts.stated_losses != loader->earlier_losses);
    RESERVE(loader->inputs, loader->input_capacity, loader->input_count + 1);
    loader->inputs[loader->input_count++] = *input;
    begin_input(loader, input->operand, input->is_table);
}

static bool is_of_same_kind(struct series_loader *loader, const struct probe *probe)
{
    if (loader->reader && loader->reader != probe->reader) {
        diag_error("%s: left out: this is %s, and the runs before it are for %s", probe->path,
                   probe->format->description, loader->reader->tool);
        return false;
    }
    loader->reader = probe->reader;
    return true;
}

static void read_operand(struct series_loader *loader, struct source *source, bool is_alone)
{
    const struct command *command = source->command;
    struct breakdown_terms *terms = loader->request.terms;
    struct row_sink *const sinks[] = {&loader->sink, &loader->facts.sink, NULL};
    const size_t input = loader->input_count;
    struct buffer storage = {0};
    struct question question = breakdown_question(terms, source, &storage);

    question.options[1] = "unsummed";
    if (is_alone && loader->request.splits_snapshots && !source->probe.has_members)
        question.options[2] = "snapshot=all";
    if (!source->probe.reader)
        source_forbid_folding(source);
    if (!source_read(source, question, sinks) && source->probe.reader &&
        input < loader->input_count)
        loader->inputs[input].has_failed = true;
    for (size_t i = 0; i < source->probe.empty_members.count; i++)
        diag_error("%s: left out, as it is empty", source->probe.empty_members.items[i].data);
    terms->is_by_home |= !source->probe.reader && loader->breakdown.has_homes &&
                         command_lists(command, "by", "file");
    buffer_free(&storage);
}

/* Where the rows keep their functions' names, the total can take in those that are not chosen. */
static bool can_filter_rows(const struct command *command)
{
    return !command_has(command, "by") || command_lists(command, "by", "function");
}

static void read_operands(struct series_loader *loader, const char *const *operands, size_t count)
{
    const struct series_request *request = &loader->request;
    struct buffer kept = {0};
    struct source source;

    put_format(&kept, "cost by %s%s", loader->has_own_filter ? "match exclude " : "",
               request->kept ? request->kept : "");
    source_start(&source, request->command, buffer_string(&kept));
    if (loader->has_own_filter)
        source.on_functions.match = source.on_functions.exclude = NULL;
    for (size_t i = 0; i < count && !loader->breakdown.has_failed; i++) {
        if (!source_open(&source, operands[i]))
            continue;
        begin_input(loader, (uint32_t)i, !source.probe.reader);
        if (!source.probe.reader || is_of_same_kind(loader, &source.probe))
            read_operand(loader, &source, count == 1);
        source_close(&source);
    }
    source_finish(&source);
    buffer_free(&kept);
}

bool series_load(struct series *series, struct series_request request, const char *const *operands,
                 size_t count)
{
    const struct filter_settings *all = &request.command->settings->filter;
    struct series_loader *loader = emalloc(sizeof *loader);
    struct filter_settings filter = {0};

    if (command_lists(request.command, "by", "source") ||
        command_lists(request.command, "by", "snapshot"))
        usage_error("--by: source and snapshot tell the runs apart, and cannot label a row");
    *series = (struct series){.loader = loader, .do_pieces_add = true};
    *loader = (struct series_loader){{begin, add, .end = end},
                                     series,
                                     request,
                                     .part = NO_ID,
                                     .has_own_filter = can_filter_rows(request.command)};
    breakdown_open(&loader->breakdown, request.terms, "");
    facts_open(&loader->facts);
    read_operands(loader, operands, count);
    facts_finish(&loader->facts);
    series->group = loader->breakdown.group;
    if (!series->group && diag_status() != STATUS_FAILED)
        diag_error("%s: no table of costs", operands[0]);
    if (!series->group || loader->breakdown.has_failed)
        return false;
    if (loader->has_own_filter)
        filter = (struct filter_settings){all->match, .exclude = all->exclude};
    if (filter_on_names(&filter) && !header_has_functions(group_header(series->group)))
        usage_error("%s: --%s needs function names", operands[0], filter_on_names(&filter));
    return series_find_runs(loader) && series_add_up(series, &filter);
}

bool series_are_comparable(const struct series *a, const struct series *b)
{
    const struct series_loader *first = a->loader, *second = b->loader;

    if (first->reader && second->reader && first->reader != second->reader)
        diag_error("%s is for %s, and %s is a different kind of profile, for %s",
                   a->runs->source.data, first->reader->tool, b->runs->source.data,
                   second->reader->tool);
    else if (first->clock.size && second->clock.size && !span_equal(first->clock, second->clock))
        diag_error("%s is by the %s clock, and %s by the %s clock; try --clock",
                   a->runs->source.data, first->clock.data, b->runs->source.data,
                   second->clock.data);
    else
        return true;
    return false;
}

void series_close(struct series *series)
{
    struct series_loader *loader = series->loader;

    breakdown_close(&loader->breakdown);
    facts_close(&loader->facts);
    names_free(&loader->texts);
    names_free(&loader->part_keys);
    buffer_free(&loader->scratch);
    free(loader->inputs);
    free(loader->pending);
    free(loader);
    for (size_t row = 0; row < series->row_count; row++)
        buffer_free(&series->rows[row].entries);
    header_free(&series->labels);
    free(series->rows);
    free(series->parts);
    free(series->runs);
    free(series->totals);
    free(series->chosen_totals);
}
