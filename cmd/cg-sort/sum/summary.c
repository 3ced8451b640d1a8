#include "cg-sort/sum/summary.h"

#include "base/jobs.h"

/* A filter that tested nothing would pass every row off as a match. */
static bool can_filter(const struct filter_settings *filter, const struct header *header,
                       struct input *in)
{
    const char *missing = filter_missing_column(filter, header);

    if (filter_on_names(filter) && !header_has_functions(header)) {
        input_error_at(in, 0, "the table has no function names for --%s to test",
                       filter_on_names(filter));
        return false;
    }
    if (missing)
        input_error_at(in, 0, "the table has no column %s for --where to test", missing);
    return !missing;
}

static uint32_t dropped_place(struct summary *summary, const char *name)
{
    const size_t count = summary->dropped_names.count;
    const uint32_t place = names_add(&summary->dropped_names, span_of(name));

    RESERVE(summary->dropped, summary->dropped_capacity, count + 1);
    if (place == count)
        summary->dropped[place] = 0;
    return place;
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

bool summary_begin_table(struct summary *summary, const struct header *header, const char *labels,
                         struct input *in)
{
    await_turn();
    if (!can_filter(&summary->settings->filter, header, in) ||
        !join_group(summary, header, labels, in))
        return false;
    summary->header = header;
    filter_open(&summary->filter, &summary->settings->filter, header);
    summary->stack_column = header_find(header, SPAN("stack"));
    summary->has_stacks |= summary->stack_column != NO_COLUMN;
    summary->cells = erealloc(summary->cells, header->count, sizeof *summary->cells);
    summary->dropped_places = erealloc(summary->dropped_places, header->count, sizeof(uint32_t));
    for (size_t i = 0; i < header->count; i++)
        summary->dropped_places[i] = dropped_place(summary, header->columns[i].name);
    return true;
}

void summary_add(struct summary *summary, const struct cell *cells, const struct cell *unrenamed)
{
    const struct stack_settings *frames = &summary->settings->stacks;
    bool is_kept = true;

    if ((frames->hide || frames->focus) && summary->stack_column != NO_COLUMN) {
        cells = memcpy(summary->cells, cells, summary->header->count * sizeof *cells);
        is_kept = select_frames(&summary->cells[summary->stack_column], frames, &summary->frames);
    }
    if (is_kept && (!summary->filter.is_active || filter_keeps(&summary->filter, cells))) {
        group_add(summary->group, cells, unrenamed);
        return;
    }
    for (size_t i = 0; i < summary->header->count; i++)
        summary->dropped[summary->dropped_places[i]] += decimal_to_double(cell_number(&cells[i]));
}

void summary_end_table(struct summary *summary)
{
    filter_close(&summary->filter);
}

void summary_negate(struct summary *summary)
{
    if (summary->group)
        group_negate(summary->group);
    for (size_t i = 0; i < summary->dropped_names.count; i++)
        summary->dropped[i] = -summary->dropped[i];
}

double summary_total(const struct summary *summary, size_t column)
{
    const char *name = group_header(summary->group)->columns[column].name;
    long double total = summary->dropped[names_find(&summary->dropped_names, span_of(name))];

    for (size_t row = 0; row < group_row_count(summary->group); row++) {
        const struct cell cost = group_cost(summary->group, row, column);

        total += decimal_to_double(cell_number(&cost));
    }
    return (double)total;
}

void summary_free(struct summary *summary)
{
    if (summary->group)
        group_close(summary->group);
    buffer_free(&summary->by);
    names_free(&summary->dropped_names);
    free(summary->dropped);
    free(summary->dropped_places);
    free(summary->cells);
    buffer_free(&summary->frames);
}
