#include "analysis/series/course.h"

#include "analysis/series/statistics.h"

#include <math.h>

/* The median distance between two normal values, in standard deviations. */
static const double median_distance = 0.9539;

/* The knee, in least noises. Below it, a cost's logarithm would swing widely. */
static const double knee_height = 8;

/* Few runs may agree by chance. With this many, their noise counts double. */
static const double few_runs = 6;

enum { NEIGHBOURS = 7 };

void course_open(struct course *course, const struct series *series)
{
    const size_t count = series->run_count;

    *course = (struct course){series,
                              .runs = ecalloc(count, sizeof(size_t)),
                              .costs = ecalloc(count, sizeof(int64_t)),
                              .points = ecalloc(count, sizeof(double)),
                              .noise = ecalloc(count, sizeof(double)),
                              .scratch = ecalloc(count, sizeof(double)),
                              .sorted = ecalloc(count, sizeof(int64_t))};
}

void course_close(struct course *course)
{
    free(course->runs);
    free(course->costs);
    free(course->points);
    free(course->noise);
    free(course->scratch);
    free(course->sorted);
}

bool course_load(struct course *course, size_t row)
{
    const struct series *series = course->series;

    if (!series_is_chosen(series, row))
        return false;
    series_costs(series, row, course->costs);
    course->row = row;
    course->count = 0;
    course->lowest = INT64_MAX;
    course->highest = INT64_MIN;
    for (size_t run = 0; run < series->run_count; run++) {
        const int64_t cost = course->costs[run];

        if (cost == NO_COST)
            continue;
        course->runs[course->count] = run;
        course->costs[course->count++] = cost;
        course->lowest = cost < course->lowest ? cost : course->lowest;
        course->highest = cost > course->highest ? cost : course->highest;
    }
    return course->count > 1;
}

/* Differences between neighbours, so that a step disturbs only one of them. */
static double noise_between(const struct course *course, size_t first, size_t last)
{
    for (size_t i = first; i < last; i++)
        course->scratch[i - first] = fabs(course->points[i + 1] - course->points[i]);
    return low_median(course->scratch, last - first) / median_distance;
}

/* Where one stretch is much noisier than the rest, its points must not all count as outliers. */
static void allow_for_noisy_stretches(struct course *course)
{
    for (size_t first = 0; first + NEIGHBOURS < course->count; first++) {
        const double local = noise_between(course, first, first + NEIGHBOURS) / 2;

        course->noise[first] = fmax(course->noise[first], local);
        course->noise[first + NEIGHBOURS] = fmax(course->noise[first + NEIGHBOURS], local);
    }
}

void course_measure(struct course *course, double least_noise)
{
    course->knee = knee_height * least_noise;
    for (size_t i = 0; i < course->count; i++)
        course->points[i] = asinh((double)course->costs[i] / course->knee);

    const double usual =
        noise_between(course, 0, course->count - 1) * (1 + few_runs / (double)course->count);

    for (size_t i = 0; i < course->count; i++)
        course->noise[i] = fmax(usual, course_distance(course, least_noise, course->points[i]));
    allow_for_noisy_stretches(course);
}

double course_distance(const struct course *course, double amount, double point)
{
    return amount / (course->knee * cosh(point));
}

double course_jitter(const struct course *course)
{
    double *moves = course->scratch;

    for (size_t i = 1; i < course->count; i++)
        moves[i - 1] = (double)course->costs[i] - (double)course->costs[i - 1];

    const double slope = low_median(moves, course->count - 1);

    for (size_t i = 1; i < course->count; i++)
        moves[i - 1] = fabs(moves[i - 1] - slope);
    return low_median(moves, course->count - 1) / median_distance;
}

struct cell course_median(const struct course *course, size_t start, size_t end)
{
    memcpy(course->sorted, course->costs + start, (end - start) * sizeof *course->sorted);
    sort_costs(course->sorted, end - start);
    return cell_decimal(median_of_sorted(course->sorted, end - start, course->series->scale));
}

double course_total(const struct course *course, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        course->scratch[i - start] = fabs((double)course->series->totals[course->runs[i]]);
    return low_median(course->scratch, end - start);
}
