/* A series' costs: how they are kept, and added up. */
#include "profile/series/loader.h"

#include "base/diag.h"
#include "base/limits.h"
#include "table/sum_rules.h"
#include "text/protobuf.h"

/* An entry is two varints: the part, with the cost's scale or NO_SCALE; and the cost's units. */
enum { SCALE_BITS = 5, NO_SCALE = (1 << SCALE_BITS) - 1 };

void series_append(struct series *series, size_t row, uint32_t part, struct cell cost)
{
    const struct decimal number = cell_number(&cost);
    struct buffer *entries = &series->rows[row].entries;

    put_varint(entries, (uint64_t)part << SCALE_BITS |
                            (uint64_t)(cost.kind == CELL_NUMBER ? number.scale : NO_SCALE));
    put_varint(entries, (uint64_t)number.units);
    series->parts[part].has_cost |= cost.kind == CELL_NUMBER;
    series->scale = number.scale > series->scale ? number.scale : series->scale;
}

bool series_costs(const struct series *series, size_t row, int64_t *costs)
{
    if (row == TOTAL_ROW) {
        memcpy(costs, series->totals, series->run_count * sizeof *costs);
        return true;
    }

    struct span rest = buffer_span(&series->rows[row].entries);
    uint64_t head, units, last_part = UINT64_MAX;
    bool fits = true;

    memset(costs, 0, series->run_count * sizeof *costs);
    while (protobuf_varint(&rest, &head) && protobuf_varint(&rest, &units)) {
        const uint64_t part = head >> SCALE_BITS;
        const uint32_t run = series->parts[part].run;
        struct decimal cost = {(int64_t)units, (int)(head & NO_SCALE)};

        if (run == NO_ID || costs[run] == NO_COST)
            continue;
        if (cost.scale == NO_SCALE || (!series->do_pieces_add && part == last_part))
            costs[run] = NO_COST;
        else
            fits &= (cost.scale == series->scale || decimal_widen(&cost, series->scale)) &&
                    count_add(&costs[run], cost.units);
        last_part = part;
    }
    return fits;
}

/* The label that names a row: a function or a stack, else the first. */
static size_t name_column(const struct header *labels)
{
    for (size_t i = 0; i < labels->count; i++)
        if (labels->columns[i].meaning == MEANS_FUNCTION ||
            labels->columns[i].meaning == MEANS_STACK)
            return i;
    return 0;
}

void series_labels(const struct series *series, size_t row, struct cell *labels)
{
    for (size_t i = 0; i < series->labels.count; i++)
        labels[i] = cell_empty();
    labels[name_column(&series->labels)] = cell_string(ALL_NAME);
    if (row == TOTAL_ROW)
        return;
    group_labels(series->group, row, labels);
    breakdown_spell_stacks(&series->loader->breakdown, labels);
}

bool series_find(const struct series *series, const struct series *other, size_t row, size_t *found)
{
    struct cell *labels = ecalloc(other->labels.count, sizeof *labels);

    group_labels(other->group, row, labels);

    const bool is_found = group_find(series->group, labels, found);

    free(labels);
    return is_found;
}

bool series_is_chosen(const struct series *series, size_t row)
{
    return row == TOTAL_ROW ? series->is_total_chosen : series->rows[row].is_chosen;
}

static bool add_to_totals(const struct series *series, int64_t *totals, const int64_t *costs)
{
    bool fits = true;

    for (size_t run = 0; run < series->run_count; run++)
        if (series->has_total && costs[run] != NO_COST)
            fits &= count_add(&totals[run], costs[run]);
        else if (costs[run] > totals[run])
            totals[run] = costs[run];
    return fits;
}

/* Of a table without labels, the total is all there is to name. */
static void take_labels(struct series *series)
{
    const struct header *header = group_header(series->group);

    series->cost = header->columns[0].name;
    series->has_total = rows_have_total(header) || header->count == 1;
    series->do_pieces_add &= header->columns[0].role == ROLE_COST;
    header_add_labels(&series->labels, header, 1);
    if (!series->labels.count)
        header_add(&series->labels, SPAN("function"));
}

bool series_add_up(struct series *series, const struct filter_settings *settings)
{
    take_labels(series);

    struct cell *labels = ecalloc(series->labels.count, sizeof *labels);
    int64_t *costs = ecalloc(series->run_count, sizeof *costs);
    const size_t name = name_column(&series->labels);
    bool fits = true, has_chosen = false;
    struct filter filter;

    series->totals = ecalloc(series->run_count, sizeof *series->totals);
    series->chosen_totals = ecalloc(series->run_count, sizeof *series->chosen_totals);
    filter_open(&filter, settings, &series->labels);
    for (size_t row = 0; row < series->row_count; row++) {
        series_labels(series, row, labels);

        /* A table that lists its own total must not have it twice. */
        const bool is_total = span_is(cell_text_at(labels, (int)name), ALL_NAME);
        const bool is_kept = filter_keeps(&filter, labels);
        const bool counts =
            is_total ? series->row_count == 1 : !is_whole_cycle(cell_text_at(labels, (int)name));

        series->rows[row].is_chosen = is_kept && !is_total;
        has_chosen |= series->rows[row].is_chosen;
        fits &= series_costs(series, row, costs) &&
                (!counts || add_to_totals(series, series->totals, costs)) &&
                (!counts || !is_kept || add_to_totals(series, series->chosen_totals, costs));
    }
    series_labels(series, TOTAL_ROW, labels);
    series->is_total_chosen =
        series->has_total && filter_keeps(&filter, labels) && !(settings->match && has_chosen);
    filter_close(&filter);
    free(labels);
    free(costs);
    if (!fits)
        diag_error(BEYOND_COUNT_LIMIT);
    return fits;
}
