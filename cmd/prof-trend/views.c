#include "prof-trend/views.h"

#include "analysis/series/levels.h"
#include "analysis/series/trend.h"
#include "base/diag.h"
#include "collections/sort.h"
#include "table/write/rows.h"
#include "text/measure.h"

#include <inttypes.h>
#include <math.h>

/* A view's figures, then the series' labels, and for some the run. */
struct trend_table {
    const struct series *series;
    struct rows *rows;
    struct cell *cells;
    size_t figure_count;
    int64_t *costs;
    double *points;
};

static struct trend_table open_table(const struct view *view, const struct series *series)
{
    struct header declared = header_for_cost(view->columns, cost_name(series->cost)), header = {0};
    const size_t figures = declared.count - 1 - header_has(&declared, "source");

    for (size_t i = 0; i < figures; i++)
        header_add(&header, span_of(declared.columns[i].name));
    header_add_labels(&header, &series->labels, 0);
    if (header_has(&declared, "source"))
        header_add_all(&header, series->is_of_snapshots ? "source snapshot" : "source");

    const struct trend_table table = {series,
                                      rows_open(view, &header),
                                      ecalloc(header.count + 2, sizeof(struct cell)),
                                      figures,
                                      ecalloc(series->run_count, sizeof(int64_t)),
                                      ecalloc(series->run_count, sizeof(double))};

    rows_set_total(table.rows, (struct decimal){0, 0});
    rows_set_cost(table.rows, series->cost);
    header_free(&declared);
    header_free(&header);
    return table;
}

static void close_table(struct trend_table *table)
{
    rows_close(table->rows);
    free(table->cells);
    free(table->costs);
    free(table->points);
}

static void add_row(struct trend_table *table, const struct cell *figures, size_t row, size_t run)
{
    const struct series *series = table->series;
    struct cell *labels = table->cells + table->figure_count;

    memcpy(table->cells, figures, table->figure_count * sizeof *figures);
    series_labels(series, row, labels);
    labels[series->labels.count] = cell_text(series->runs[run].source);
    labels[series->labels.count + 1] = cell_count(series->runs[run].snapshot);
    rows_add(table->rows, table->cells);
}

static void write_findings(const struct view *view, const struct series *series,
                           const struct findings *findings)
{
    struct trend_table table = open_table(view, series);

    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *own = &findings->items[i];
        const struct change *change = &own->change;

        series_costs(series, own->row, table.costs);
        for (size_t run = 0; run < series->run_count; run++)
            table.points[run] = table.costs[run] == NO_COST ? NAN : (double)table.costs[run];
        rows_set_series(table.rows, table.points, series->run_count);
        if (own->is_steady)
            rows_mark_next(table.rows, "rises steadily");
        add_row(&table,
                (const struct cell[]){change->delta, change->old, change->new,
                                      change_percent(change), own->rising},
                own->row, own->run);
    }
    close_table(&table);
}

/* Names the greatest, and a function rather than the total. */
static void warn_of_recent(const struct series *series, const struct findings *recent)
{
    const struct finding *own =
        recent->items + (recent->count > 1 && recent->items->row == TOTAL_ROW);
    const struct series_run *run = &series->runs[own->run];
    struct cell *labels = ecalloc(series->labels.count, sizeof *labels);
    struct buffer text = {0};
    size_t others = 0;

    for (const struct finding *other = recent->items; other < recent->items + recent->count;
         other++)
        others += other != own && other->row != TOTAL_ROW;
    series_labels(series, own->row, labels);
    put_labels(&text, labels, series->labels.count);
    put_string(&text, " changed by ");
    put_change(&text, &own->change);
    if (series->is_of_snapshots)
        put_format(&text, " at snapshot %" PRId64, run->snapshot);
    put_string(&text, ", which is too new to be called lasting");
    if (others)
        put_format(&text, "; so did %zu more", others);
    diag_warning(run->source.data, "%s", buffer_string(&text));
    buffer_free(&text);
    free(labels);
}

void write_steps(const struct view *view, const struct series *series, double min_share)
{
    enum { FEWEST_RUNS = 2 * LASTING_RUNS - 1 };
    struct findings steps = {0}, recent = {0};

    find_steps(&steps, &recent, series, min_share);
    write_findings(view, series, &steps);
    if (recent.count)
        warn_of_recent(series, &recent);
    if (series->run_count < FEWEST_RUNS)
        diag_warning(NULL, "a lasting step takes %d runs to show, and there are %zu; try -v growth",
                     FEWEST_RUNS, series->run_count);
    findings_free(&steps);
    findings_free(&recent);
}

void write_growth(const struct view *view, const struct series *series, double min_share)
{
    struct findings growth = {0};

    find_growth(&growth, series, min_share);
    write_findings(view, series, &growth);
    findings_free(&growth);
}

/* The costliest over all runs first. Returns how many there are. */
static size_t order_rows(struct trend_table *table, bool is_of_rows, struct sort_key *order)
{
    const struct series *series = table->series;
    size_t count = 0;

    for (uint32_t row = 0; row < series->row_count && is_of_rows; row++) {
        double sum = 0;

        if (!series_is_chosen(series, row))
            continue;
        series_costs(series, row, table->costs);
        for (size_t run = 0; run < series->run_count; run++)
            sum += table->costs[run] == NO_COST ? 0 : fabs((double)table->costs[run]);
        order[count++] = (struct sort_key){~key_of_double(sum), .item = row};
    }
    sort_keys(order, count);
    return count;
}

static void add_series(struct trend_table *table, size_t row)
{
    series_costs(table->series, row, table->costs);
    for (size_t run = 0; run < table->series->run_count; run++)
        add_row(table, (const struct cell[]){series_cell(table->series, table->costs[run])}, row,
                run);
}

void write_series(const struct view *view, const struct series *series, bool is_of_rows)
{
    struct trend_table table = open_table(view, series);
    struct sort_key *order = ecalloc(series->row_count, sizeof *order);
    const size_t count = order_rows(&table, is_of_rows, order);

    if (!is_of_rows && !series->has_total)
        diag_error("these rows' %s has no total; choose functions with -m", series->cost);
    if (!count && series_is_chosen(series, TOTAL_ROW))
        add_series(&table, TOTAL_ROW);
    for (size_t i = 0; i < count; i++)
        add_series(&table, order[i].item);
    free(order);
    close_table(&table);
}
