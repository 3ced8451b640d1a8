#include "prof-diff/runs.h"

#include "prof-diff/heading.h"
#include "prof-diff/medians.h"
#include "prof-diff/rank_test.h"
#include "prof-diff/report.h"
#include "prof-diff/totals.h"

#include "analysis/series/statistics.h"
#include "base/diag.h"
#include "table/write/rows.h"
#include "table/write/table.h"
#include "text/number.h"

#include <math.h>

/* Of the total: the rows that --each tests, unless --min-delta says. */
static const double tested_share = 0.01;

enum { P_DIGITS = 4, FIGURE_COUNT = 6 };

struct runs_report {
    const struct command *command;
    struct gate *gate;
    struct series sides[SIDE_COUNT];
    struct medians medians;
    double significance; /* that each test must reach */
    struct cell *cells;  /* of a row: its figures, then its labels */
};

/* Growth counts too, as a new function's pooled median is 0 if most runs are old. */
static bool is_tested(const struct runs_report *report, const struct median_row *row)
{
    const double least = command_has(report->command, "min-delta")
                             ? decimal_to_double(report->gate->min_delta)
                             : tested_share * fabs(decimal_to_double(report->medians.total.pooled));

    return fabs(decimal_to_double(row->pooled)) >= least ||
           decimal_to_double(cell_number(&row->change.delta)) >= least;
}

static bool stands_out(const struct runs_report *report, const struct median_row *row)
{
    return row->p_value <= report->significance && is_tested(report, row);
}

static void demand_enough_runs(struct runs_report *report, size_t tests)
{
    const size_t old = report->sides[OLD].run_count, new = report->sides[NEW].run_count;
    struct buffer rows = {0};
    size_t needed = 1;

    report->significance = SIGNIFICANCE / (double)tests;
    if (least_p_value(old, new) <= report->significance)
        return;
    while (least_p_value(needed, needed) > report->significance)
        needed++;
    if (tests > 1)
        put_format(&rows, " among %zu rows", tests);
    gate_object(report->gate,
                "%zu and %zu runs are too few for any change to be significant%s; the gate needs "
                "%zu on each side",
                old, new, buffer_string(&rows), needed);
    buffer_free(&rows);
}

static void test_each(struct runs_report *report)
{
    const struct median_row *const rows = report->medians.rows;
    const struct median_row *const end = rows + report->medians.count;
    size_t tests = 0;

    for (const struct median_row *row = rows; row < end; row++)
        tests += row->change.delta.kind != CELL_EMPTY && is_tested(report, row);
    if (!tests && !command_has(report->command, "min-delta"))
        gate_object(report->gate, "no row holds 1%% of the total, so the gate has none to test; "
                                  "choose them with --min-delta");
    demand_enough_runs(report, tests ? tests : 1);
    for (const struct median_row *row = rows; row < end; row++) {
        if (row->change.delta.kind != CELL_EMPTY && !stands_out(report, row))
            continue;
        series_labels(row->series, row->row, report->cells);
        gate_test(report->gate, &row->change, report->cells, row->series->labels.count);
    }
}

static bool have_true_totals(const struct series *sides)
{
    return sides[OLD].runs->has_true_total && sides[NEW].runs->has_true_total;
}

/* As for two single heaps, growth that only a snapshot without a tree shows must not pass. */
static void test_unseen(struct runs_report *report)
{
    const struct medians *medians = &report->medians;
    const bool may_differ =
        have_true_totals(report->sides) || medians->total.change.delta.number.units;

    if (may_differ && !report->gate->exceeding && medians->unattributed.p_value <= SIGNIFICANCE &&
        gate_is_broken_by(report->gate, &medians->unattributed.change, &medians->total.change))
        gate_object(report->gate, "%s: the heap grew " UNSEEN_GROWTH,
                    report->command->operands[NEW]);
}

static void test_runs(struct runs_report *report)
{
    const bool is_true = have_true_totals(report->sides) && !report->gate->is_for_each &&
                         !filters_rows(report->command);
    const struct median_row *total = is_true ? &report->medians.true_total : &report->medians.total;

    if (report->gate->is_for_each) {
        test_each(report);
    } else {
        demand_enough_runs(report, 1);
        if (total->p_value <= report->significance)
            gate_test(report->gate, &total->change, NULL, 0);
    }
    if (!is_true)
        test_unseen(report);
}

/* Four digits; for people, four decimals. It is never rounded to 0. */
static struct cell p_value_cell(double p_value, bool is_for_people)
{
    const double decimals =
        is_for_people ? P_DIGITS : fmin(P_DIGITS - ceil(log10(p_value)), DECIMAL_MOST_SCALE);
    const double units = p_value * pow(10, decimals);

    return cell_decimal((struct decimal){(int64_t)fmax(1, round(units)), (int)decimals});
}

static void write_totals(const struct runs_report *report)
{
    const struct median_row *total = &report->medians.total;
    struct buffer names[SIDE_COUNT] = {0}, evidence = {0};

    for (size_t side = 0; side < SIDE_COUNT; side++)
        put_format(&names[side], "%s (median of %zu)", report->command->operands[side],
                   report->sides[side].run_count);
    if (total->spread.kind == CELL_NUMBER) {
        put_string(&evidence, ", spread ");
        put_decimal(&evidence, total->spread.number, 0);
        put_char(&evidence, '%');
    }
    put_string(&evidence, ", p = ");
    put_decimal(&evidence, p_value_cell(total->p_value, true).number, 0);
    write_heading(&(struct diff_heading){report->sides->cost,
                                         {buffer_string(&names[OLD]), buffer_string(&names[NEW])},
                                         report->sides->has_total ? &total->change : NULL,
                                         buffer_string(&evidence),
                                         command_has(report->command, "normalize")},
                  report->gate);
    buffer_free(&names[OLD]);
    buffer_free(&names[NEW]);
    buffer_free(&evidence);
}

static void add_row(struct rows *rows, const struct runs_report *report,
                    const struct median_row *row)
{
    const struct change *change = &row->change;
    const bool is_for_people = table_format() == AS_TERMINAL || table_format() == AS_MARKDOWN;
    const char *mark = row->row != TOTAL_ROW && stands_out(report, row)
                           ? gate_mark(report->gate, change, &report->medians.total.change)
                           : NULL;
    const struct cell figures[FIGURE_COUNT] = {change->delta,
                                               change->old,
                                               change->new,
                                               change_percent(change),
                                               row->spread,
                                               change->delta.kind == CELL_EMPTY
                                                   ? cell_empty()
                                                   : p_value_cell(row->p_value, is_for_people)};

    memcpy(report->cells, figures, sizeof figures);
    series_labels(row->series, row->row, report->cells + FIGURE_COUNT);
    if (mark)
        rows_mark_next(rows, mark);
    rows_add(rows, report->cells);
}

/* Medians do not add up, so without a heading the total is a row. */
static void write_rows(const struct runs_report *report, const struct view *view)
{
    const struct medians *medians = &report->medians;
    struct header header = {0};

    header_add_all(&header, "delta old new change_pct spread_pct p_value");
    header_add_labels(&header, &report->sides->labels, 0);

    struct rows *rows = open_diff_rows(view, &header, report->sides->cost);

    for (const struct median_row *row = medians->rows; row < medians->rows + medians->count; row++)
        if (is_change(&row->change))
            add_row(rows, report, row);
    if (report->sides->has_total && !has_heading(report->command) &&
        !command_has(report->command, "normalize"))
        add_row(rows, report, &medians->total);
    rows_close(rows);
    header_free(&header);
}

/* False, after a message, unless the totals allow what was asked for. */
static bool check_totals(const struct runs_report *report)
{
    const struct change *total = &report->medians.total.change;
    const struct series *old = report->sides;
    const bool normalizes = command_has(report->command, "normalize");

    if (normalizes && !old->has_total)
        diag_error("these rows' %s has no total to normalize by", old->cost);
    else if ((normalizes || report->gate->limit_count) &&
             (!total->old.number.units || !total->new.number.units))
        diag_error("%s: nothing was measured: its median %s is 0",
                   report->command->operands[total->old.number.units ? NEW : OLD], old->cost);
    else
        return can_test_total(report->gate, group_header(old->group)->columns, old->has_total,
                              filters_rows(report->command));
    return false;
}

void write_runs(const struct command *command, struct breakdown_terms *terms,
                const struct view *view, struct gate *gate)
{
    const struct series_request request = {command, .terms = terms};
    struct runs_report report = {command, .gate = gate};
    const bool has_old = series_load(&report.sides[OLD], request, &command->operands[OLD], 1);
    const bool has_new = series_load(&report.sides[NEW], request, &command->operands[NEW], 1);

    if (has_old && has_new && series_are_comparable(&report.sides[OLD], &report.sides[NEW]) &&
        medians_find(&report.medians, report.sides, command_has(command, "normalize")) &&
        check_totals(&report)) {
        report.cells = ecalloc(FIGURE_COUNT + report.sides->labels.count, sizeof *report.cells);
        if (gate->limit_count)
            test_runs(&report);
        if (has_heading(command))
            write_totals(&report);
        write_rows(&report, view);
    }
    free(report.cells);
    medians_free(&report.medians);
    series_close(&report.sides[OLD]);
    series_close(&report.sides[NEW]);
}
