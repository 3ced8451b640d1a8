#include "cg-sort/sum/summary.h"

#include "base/jobs.h"
#include "table/write/rows.h"
#include "text/lex.h"
#include "text/measure.h"

static bool is_in_another_view(const struct summary *summary, const char *column)
{
    const struct table_settings *tables = &summary->settings->tables;

    for (size_t i = 0; i < tables->view_count; i++)
        if (tables->views[i] != summary->view &&
            is_one_of(span_of(column), tables->views[i]->columns))
            return strcmp(column, "source") != 0;
    return false;
}

/* A filter that tested nothing would pass every row off as a match. */
static bool can_filter(const struct summary *summary, const struct header *header, struct input *in)
{
    const struct filter_settings *filter = &summary->settings->filter;

    if (filter_on_names(filter) && !header_has_functions(header)) {
        input_error_at(in, 0, "the table has no function names for --%s to test",
                       filter_on_names(filter));
        return false;
    }
    for (const struct condition *where = filter->conditions; where; where = where->next) {
        if (!header_has(header, where->column) && !is_in_another_view(summary, where->column)) {
            input_error_at(in, 0, "the table has no column %s for --where to test", where->column);
            return false;
        }
    }
    return true;
}

/* Those of the labels that the group keeps. */
static void find_report_columns(struct summary *summary, const struct header *header)
{
    static const char *const labels[] = {"source", "snapshot"};

    for (size_t i = 0; i < COUNT_OF(labels); i++)
        summary->report_columns[i] = header_has(group_header(summary->group), labels[i])
                                         ? header_column(header, labels[i])
                                         : NO_COLUMN;
}

/* A table without a source column is from its input. */
static void put_report(struct buffer *out, const struct summary *summary, const struct cell *cells)
{
    for (size_t i = 0; i < COUNT_OF(summary->report_columns); i++)
        if (summary->report_columns[i] != NO_COLUMN)
            put_packed_cells(out, &cells[summary->report_columns[i]], 1);
        else if (i == 0 && summary->input_name.size)
            put_packed_cells(out, (struct cell[]){cell_text(summary->input_name)}, 1);
}

/* The key is the cost's name, a NUL, and the report. */
static uint32_t dropped_place(struct summary *summary, const struct cell *cells, const char *cost)
{
    buffer_set(&summary->key, (struct span){cost, strlen(cost) + 1});
    put_report(&summary->key, summary, cells);
    summary->dropped.width = 1;
    return tally_entry(&summary->dropped, buffer_span(&summary->key));
}

void summary_add_unlisted(struct summary *summary, const struct cell *cells, const char *cost,
                          double amount)
{
    const uint32_t place = dropped_place(summary, cells, cost);

    *tally_shares(&summary->dropped, place) += amount;
}

static void drop_row(struct summary *summary, const struct cell *cells)
{
    const struct header *header = summary->header;

    summary->key.size = 0;
    put_char(&summary->key, ' '); /* so that it differs from no report at all */
    put_report(&summary->key, summary, cells);
    if (!span_equal(buffer_span(&summary->key), buffer_span(&summary->report))) {
        buffer_set(&summary->report, buffer_span(&summary->key));
        for (size_t i = 0; i < header->count; i++)
            summary->dropped_places[i] = dropped_place(summary, cells, header->columns[i].name);
    }
    for (size_t i = 0; i < header->count; i++)
        *tally_shares(&summary->dropped, summary->dropped_places[i]) +=
            decimal_to_double(cell_number(&cells[i]));
}

static bool join_group(struct summary *summary, const struct header *header, const char *labels,
                       struct input *in)
{
    if (summary->group)
        return group_begin_table(summary->group, header, in);
    if (summary->choices->by)
        labels = summary->choices->by;
    buffer_set(&summary->by, span_of(labels ? labels : ""));
    summary->group = group_open(labels ? buffer_string(&summary->by) : NULL);
    return group_begin_table(summary->group, header, in);
}

/* The cell after a row's own is its source, should it lack one. */
static void open_unsummed(struct summary *summary, struct span source)
{
    struct header header = header_copy(summary->header);

    summary->cells[header.count] = cell_text(source);
    if (!header_has(&header, "source"))
        header_add(&header, SPAN("source"));
    summary->unsummed = rows_open(summary->view, &header);
    header_free(&header);
}

bool summary_begin_table(struct summary *summary, const struct header *header, const char *labels,
                         struct input *in)
{
    await_turn();
    if (!can_filter(summary, header, in) || !join_group(summary, header, labels, in))
        return false;
    summary->header = header;
    filter_open(&summary->filter, &summary->settings->filter, header);
    summary->stack_column = header_find(header, SPAN("stack"));
    summary->is_of_stacks |= summary->stack_column != NO_COLUMN;
    summary->cells = erealloc(summary->cells, header->count + 1, sizeof *summary->cells);
    if (summary->choices->is_unsummed)
        open_unsummed(summary, in->source);
    summary->dropped_places = erealloc(summary->dropped_places, header->count, sizeof(uint32_t));
    summary->report.size = 0;
    summary->input_name =
        header_has(group_header(summary->group), "source") ? in->source : SPAN("");
    find_report_columns(summary, header);
    return true;
}

void summary_add(struct summary *summary, const struct cell *cells, const struct cell *unrenamed)
{
    const struct stack_settings *frames = &summary->settings->stacks;
    const bool selects_frames =
        (frames->hide || frames->focus) && summary->stack_column != NO_COLUMN;
    bool is_kept = true;

    if (selects_frames || summary->unsummed)
        cells = memcpy(summary->cells, cells, summary->header->count * sizeof *cells);
    if (selects_frames)
        is_kept = select_frames(&summary->cells[summary->stack_column], frames, &summary->frames);
    if (!is_kept || (summary->filter.is_active && !filter_keeps(&summary->filter, cells)))
        drop_row(summary, cells);
    else if (summary->unsummed)
        rows_add(summary->unsummed, cells);
    else
        group_add(summary->group, cells, unrenamed);
}

void summary_end_table(struct summary *summary)
{
    rows_close(summary->unsummed);
    filter_close(&summary->filter);
    summary->input_name = SPAN("");
}

void summary_negate(struct summary *summary)
{
    if (summary->group)
        group_negate(summary->group);
    for (uint32_t i = 0; i < tally_size(&summary->dropped); i++)
        *tally_shares(&summary->dropped, i) *= -1;
}

double summary_total(const struct summary *summary, size_t column)
{
    const char *name = group_header(summary->group)->columns[column].name;
    long double total = 0;

    for (uint32_t i = 0; i < tally_size(&summary->dropped); i++)
        if (strcmp(summary->dropped.keys.items[i].data, name) == 0)
            total += *tally_shares(&summary->dropped, i);

    for (size_t row = 0; row < group_row_count(summary->group); row++) {
        const struct cell cost = group_cost(summary->group, row, column);

        if (!group_row_repeats(summary->group, row))
            total += decimal_to_double(cell_number(&cost));
    }
    return (double)total;
}

/* The cost whose total the column's figures are parts of: Ir for incl_Ir. */
static const char *total_name(const struct header *header, size_t column)
{
    const char *name = header->columns[column].name;

    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].role == ROLE_COST && is_same_cost(header->columns[i].name, name))
            return header->columns[i].name;
    return span_starts(span_of(name), "incl_") ? name + strlen("incl_") : "";
}

void summary_sum_reports(struct summary *summary, size_t column)
{
    const struct header *header = group_header(summary->group);
    const char *name = total_name(header, column);
    const int own = name[0] ? header_column(header, name) : NO_COLUMN;
    struct cell *cells = ecalloc(header->count, sizeof *cells);

    find_report_columns(summary, header);
    for (size_t row = 0; row < group_row_count(summary->group) && own != NO_COLUMN; row++) {
        group_row(summary->group, row, cells);
        summary_add_unlisted(summary, cells, name, decimal_to_double(cell_number(&cells[own])));
    }
    free(cells);
}

double summary_report_total(struct summary *summary, const struct cell *row, size_t column)
{
    const uint32_t place =
        dropped_place(summary, row, total_name(group_header(summary->group), column));

    return *tally_shares(&summary->dropped, place);
}

void summary_free(struct summary *summary)
{
    if (summary->group)
        group_close(summary->group);
    buffer_free(&summary->by);
    tally_free(&summary->dropped);
    buffer_free(&summary->key);
    buffer_free(&summary->report);
    free(summary->dropped_places);
    free(summary->cells);
    buffer_free(&summary->frames);
}
