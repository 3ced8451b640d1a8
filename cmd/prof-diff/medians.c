#include "prof-diff/medians.h"

#include "prof-diff/rank_test.h"

#include "analysis/series/statistics.h"
#include "base/diag.h"
#include "base/limits.h"

#include <math.h>

enum { SPREAD_DECIMALS = 2 };

/* One row's costs in all runs, at one scale; the new side's follow the old side's. */
struct run_costs {
    const struct series *sides;
    int64_t *costs[SIDE_COUNT];
    int scale;
    const struct decimal *target; /* the total to scale each run to, or NULL */
    struct rank_test test;
    bool has_overflowed;
};

/* Returns whether all are known. */
static bool align_costs(struct run_costs *runs, size_t side)
{
    const struct series *series = &runs->sides[side];

    for (size_t run = 0; run < series->run_count; run++) {
        const struct decimal total = {series->chosen_totals[run], series->scale};
        struct decimal cost = {runs->costs[side][run], series->scale};

        if (cost.units == NO_COST)
            return false;
        runs->has_overflowed |=
            !decimal_widen(&cost, runs->scale) ||
            (runs->target && total.units && !rescale(&cost, total, *runs->target));
        runs->costs[side][run] = cost.units;
    }
    return true;
}

static double quantile(const int64_t *sorted, size_t count, double fraction)
{
    const double place = fraction * (double)(count - 1);
    const double low = (double)sorted[(size_t)place], high = (double)sorted[(size_t)ceil(place)];

    return low + (high - low) * (place - floor(place));
}

/* NaN where the median is 0, or one run says nothing. */
static double spread_of(const int64_t *sorted, size_t count)
{
    const double median = fabs(quantile(sorted, count, 0.5));

    return median > 0 && count > 1
               ? 100 * (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) / median
               : NAN;
}

static struct median_row compare_costs(struct run_costs *runs, const struct series *series,
                                       size_t row)
{
    const size_t all = runs->test.old_count + runs->test.new_count;
    struct median_row result = {series, .row = row};
    struct cell medians[SIDE_COUNT] = {cell_empty(), cell_empty()};
    struct decimal percent;
    double spread = NAN;

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const size_t count = runs->sides[side].run_count;

        if (!align_costs(runs, side))
            continue;
        sort_costs(runs->costs[side], count);
        medians[side] = cell_decimal(median_of_sorted(runs->costs[side], count, runs->scale));
        spread = fmax(spread, spread_of(runs->costs[side], count));
    }
    runs->has_overflowed |= !change_between(&result.change, medians[OLD], medians[NEW]);
    if (result.change.delta.kind == CELL_EMPTY)
        return result;
    if (decimal_from_double(&percent, spread, SPREAD_DECIMALS))
        result.spread = cell_decimal(percent);
    if (result.change.delta.number.units || row == TOTAL_ROW)
        result.p_value = rank_test_p_value(&runs->test, runs->costs[OLD], runs->costs[NEW]);
    sort_costs(runs->costs[OLD], all);
    result.pooled = median_of_sorted(runs->costs[OLD], all, runs->scale);
    return result;
}

static struct median_row compare_totals(struct run_costs *runs, bool has_rows,
                                        bool has_unattributed)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct series *series = &runs->sides[side];

        for (size_t run = 0; run < series->run_count; run++) {
            runs->costs[side][run] = has_rows ? series->chosen_totals[run] : 0;
            runs->has_overflowed |= has_unattributed && !count_add(&runs->costs[side][run],
                                                                   series->runs[run].unattributed);
        }
    }
    return compare_costs(runs, runs->sides, TOTAL_ROW);
}

/* A row that both sides have is taken with the old one. */
static void compare_rows(struct medians *medians, struct run_costs *runs, size_t side)
{
    const struct series *own = &runs->sides[side], *other = &runs->sides[!side];

    for (size_t row = 0, partner; row < own->row_count; row++) {
        const bool has_partner = series_find(other, own, row, &partner);

        if (!series_is_chosen(own, row) || (side == NEW && has_partner))
            continue;
        series_costs(own, row, runs->costs[side]);
        if (has_partner)
            series_costs(other, partner, runs->costs[!side]);
        else
            memset(runs->costs[!side], 0, other->run_count * sizeof(int64_t));
        medians->rows[medians->count++] = compare_costs(runs, own, row);
    }
}

bool medians_find(struct medians *medians, const struct series sides[SIDE_COUNT], bool normalizes)
{
    const struct series *old = &sides[OLD], *new = &sides[NEW];
    int64_t *costs = ecalloc(old->run_count + new->run_count, sizeof *costs);
    struct run_costs runs = {sides,
                             {costs, costs + old->run_count},
                             old->scale > new->scale ? old->scale : new->scale,
                             .test = {old->run_count, .new_count = new->run_count}};

    *medians =
        (struct medians){.rows = ecalloc(old->row_count + new->row_count, sizeof *medians->rows)};
    medians->total = compare_totals(&runs, true, false);
    medians->true_total = compare_totals(&runs, true, true);
    medians->unattributed = compare_totals(&runs, false, true);
    if (normalizes) {
        runs.target = &medians->total.change.new.number;
        runs.scale = runs.target->scale;
    }
    compare_rows(medians, &runs, OLD);
    compare_rows(medians, &runs, NEW);
    rank_test_free(&runs.test);
    free(costs);
    if (runs.has_overflowed)
        diag_error(BEYOND_COUNT_LIMIT);
    return !runs.has_overflowed;
}

void medians_free(struct medians *medians)
{
    free(medians->rows);
}
