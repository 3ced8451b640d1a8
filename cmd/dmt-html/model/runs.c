#include "dmt-html/model/runs.h"

#include "collections/sort.h"
#include "text/number.h"

#include <math.h>

/* NO_ID if there is no room for another. */
static uint32_t add_line(struct run_chart *chart, struct span name)
{
    const size_t count = chart->lines.count;

    if (count < MOST_RUN_LINES && names_add(&chart->lines, name) == count)
        chart->costs[count] = ecalloc(chart->run_count, sizeof(struct cell));
    return names_find(&chart->lines, name);
}

static struct span name_run(struct run_chart *chart, struct span source, struct cell snapshot)
{
    struct buffer text = {0};

    put_span(&text, snapshot.kind ? SPAN("snapshot ") : source);
    put_cell(&text, &snapshot, ESCAPE_TERMINAL);

    const struct span name = arena_copy(&chart->arena, buffer_span(&text));

    buffer_free(&text);
    return name;
}

static uint32_t add_row(struct run_chart *chart, const struct series *series, size_t row)
{
    struct cell *labels = ecalloc(series->labels.count, sizeof *labels);
    int64_t *costs = ecalloc(series->run_count, sizeof *costs);
    struct buffer name = {0};

    series_labels(series, row, labels);
    series_costs(series, row, costs);
    put_labels(&name, labels, series->labels.count);

    const uint32_t line = add_line(chart, buffer_span(&name));

    for (size_t run = 0; run < series->run_count && line != NO_ID; run++)
        chart->costs[line][run] = series_cell(series, costs[run]);
    buffer_free(&name);
    free(labels);
    free(costs);
    return line;
}

static void add_costliest(struct run_chart *chart, const struct series *series)
{
    struct sort_key *order = ecalloc(series->row_count, sizeof *order);
    int64_t *costs = ecalloc(series->run_count, sizeof *costs);
    size_t count = 0;

    for (uint32_t row = 0; row < series->row_count; row++) {
        double sum = 0;

        series_costs(series, row, costs);
        for (size_t run = 0; run < series->run_count; run++)
            sum += costs[run] == NO_COST ? 0 : fabs((double)costs[run]);
        if (series_is_chosen(series, row) && sum > 0)
            order[count++] = (struct sort_key){~key_of_double(sum), .item = row};
    }
    sort_keys(order, count);
    for (size_t i = 0; i < count && chart->lines.count < MOST_RUN_LINES; i++)
        add_row(chart, series, order[i].item);
    free(order);
    free(costs);
}

void run_chart_from_series(struct run_chart *chart, const struct series *series,
                           const struct findings *steps, bool has_total)
{
    chart->cost = arena_copy(&chart->arena, span_of(series->cost)).data;
    chart->runs = ecalloc(series->run_count, sizeof *chart->runs);
    for (const struct series_run *run = series->runs; run < series->runs + series->run_count; run++)
        chart->runs[chart->run_count++] = name_run(
            chart, run->source, series->is_of_snapshots ? cell_count(run->snapshot) : cell_empty());
    if (has_total)
        add_row(chart, series, TOTAL_ROW);
    for (const struct finding *step = steps->items; step < steps->items + steps->count; step++) {
        const uint32_t line =
            has_total || step->row != TOTAL_ROW ? add_row(chart, series, step->row) : NO_ID;

        if (line != NO_ID)
            pairs_add(&chart->steps, line, (uint32_t)step->run);
    }
    if (chart->lines.count == has_total)
        add_costliest(chart, series);
}

static int compare_names(const void *left, const void *right)
{
    return compare_naturally(*(const struct span *)left, *(const struct span *)right);
}

/* Returns the run of each step, which the caller frees. The first run stands for all before. */
static uint32_t *list_runs(struct run_chart *chart, const struct slice *steps)
{
    const int source = slice_column(steps, "source"), snapshot = slice_column(steps, "snapshot");
    struct span *names = ecalloc(steps->count, sizeof *names);
    uint32_t *run_of = ecalloc(steps->count, sizeof *run_of);
    struct names runs = {0};

    chart->runs = ecalloc(steps->count + 1, sizeof *chart->runs);
    for (size_t i = 0; i < steps->count; i++)
        chart->runs[i + 1] = names[i] = name_run(chart, cell_text_at(steps->rows[i], source),
                                                 cell_at(steps->rows[i], snapshot));
    qsort(chart->runs + 1, steps->count, sizeof *chart->runs, compare_names);
    chart->runs[chart->run_count++] = SPAN("before");
    for (size_t i = 1; i <= steps->count; i++)
        if (names_add(&runs, chart->runs[i]) + 1U == chart->run_count)
            chart->runs[chart->run_count++] = chart->runs[i];
    for (size_t i = 0; i < steps->count; i++)
        run_of[i] = names_find(&runs, names[i]) + 1;
    names_free(&runs);
    free(names);
    return run_of;
}

void run_chart_from_steps(struct run_chart *chart, const struct slice *steps)
{
    enum { FIRST_LABEL = 4 };
    const int before = slice_column(steps, "before"), after = slice_column(steps, "after");
    const int source = slice_column(steps, "source");
    uint32_t *run_of = list_runs(chart, steps);
    struct buffer name = {0};

    chart->cost = "";
    for (size_t i = 0; i < steps->count && source > FIRST_LABEL; i++) {
        name.size = 0;
        put_labels(&name, steps->rows[i] + FIRST_LABEL, (size_t)(source - FIRST_LABEL));

        const uint32_t line = add_line(chart, buffer_span(&name));

        if (line == NO_ID)
            continue;
        pairs_add(&chart->steps, line, run_of[i]);
        chart->costs[line][run_of[i] - 1] = steps->rows[i][before];
        chart->costs[line][run_of[i]] = steps->rows[i][after];
    }
    /* A level lasts until the next step, and the first was there from the start. */
    for (struct cell **costs = chart->costs; costs < chart->costs + chart->lines.count; costs++) {
        for (size_t run = 1; run < chart->run_count; run++)
            (*costs)[run] = (*costs)[run - !(*costs)[run].kind];
        for (size_t run = chart->run_count - 1; run-- > 0;)
            (*costs)[run] = (*costs)[run + !(*costs)[run].kind];
    }
    buffer_free(&name);
    free(run_of);
}

void run_chart_close(struct run_chart *chart)
{
    for (size_t i = 0; i < chart->lines.count; i++)
        free(chart->costs[i]);
    free(chart->runs);
    names_free(&chart->lines);
    pairs_free(&chart->steps);
    arena_free(&chart->arena);
}
