#include "analysis/series/trend.h"

#include "analysis/series/course.h"

#include <math.h>

/* Kendall's tau that counts as steady. One step, even in the middle, comes to about a half. */
static const double steady_tau = 0.6;

/* In standard deviations of Mann and Kendall's statistic, when there is no trend. */
static const double significant_trend = 2;

enum { MOST_POINTS = 128, RISING_DECIMALS = 2 };

/* Mann and Kendall's test: of all pairs of runs, how many more rise than fall? */
static bool rises_steadily(const struct course *course)
{
    const size_t stride = (course->count + MOST_POINTS - 1) / MOST_POINTS;
    const double count = ceil((double)course->count / (double)stride);
    double excess = 0;

    for (size_t late = 0; late < course->count; late += stride)
        for (size_t early = 0; early < late; early += stride)
            excess += (course->costs[late] > course->costs[early]) -
                      (course->costs[late] < course->costs[early]);
    return excess > steady_tau * count * (count - 1) / 2 &&
           excess > significant_trend * sqrt(count * (count - 1) * (2 * count + 5) / 18);
}

/* The course has moved. */
static struct cell rising_percent(const struct course *course)
{
    double rises = 0, moves = 0;
    struct decimal percent = {0};

    for (size_t i = 1; i < course->count; i++) {
        rises += course->costs[i] > course->costs[i - 1];
        moves += course->costs[i] != course->costs[i - 1];
    }
    decimal_from_double(&percent, 100 * rises / moves, RISING_DECIMALS);
    return cell_decimal(percent);
}

/* What rose steadily counts by its height, as a program may free it all just before it ends. */
static void add_growth(struct findings *growth, const struct course *course, double min_share)
{
    const size_t end = course->count;
    const int64_t first = course->costs[0], last = course->costs[end - 1];
    const double least =
        min_share / 100 * fmax(course_total(course, 0, 1), course_total(course, end - 1, end));
    const bool is_steady =
        (double)course->highest - (double)first >= least && rises_steadily(course);

    if (is_steady || (last != first && fabs((double)last - (double)first) >= least))
        findings_add(
            growth,
            (struct finding){course->row, .rising = rising_percent(course), .is_steady = is_steady},
            series_cell(course->series, first), series_cell(course->series, last));
}

void find_growth(struct findings *growth, const struct series *series, double min_share)
{
    struct course course;

    course_open(&course, series);
    for (size_t i = 0; i <= series->row_count; i++)
        if (course_load(&course, i < series->row_count ? i : TOTAL_ROW))
            add_growth(growth, &course, min_share);
    course_close(&course);
    findings_sort(growth, series);
}
