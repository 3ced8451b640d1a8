#include "analysis/series/changes.h"

#include "analysis/series/levels.h"
#include "analysis/series/statistics.h"

#include <math.h>

/* In standard deviations: what is an outlier, and a jump that no slope or noise explains. */
static const double outlier_distance = 4, plain_jump = 8;

/* The median distance of normal values from their centre, likewise. */
static const double median_deviation = 0.6745;

/* In variances: how much better than a line a step must fit; and one next to a like slope. */
static const double step_price = 4, step_price_on_slope = 16;

/* Likewise: how much worse another place may fit a step, and still be its true one. */
static const double place_doubt = 12;

/* A warning should be rarer than a finding. */
static const double departure_significance = SIGNIFICANCE / 5;

static double median_point(const struct course *course, size_t start, size_t end)
{
    memcpy(course->scratch, course->points + start, (end - start) * sizeof *course->scratch);
    return low_median(course->scratch, end - start);
}

/* Welford's running sums. */
static void add_point(struct level *level, double place, double point)
{
    const double across = place - level->middle, up = point - level->mean;

    level->count++;
    level->middle += across / level->count;
    level->mean += up / level->count;
    level->width += across * (place - level->middle);
    level->squares += up * (point - level->mean);
    level->tilt += across * (point - level->mean);
}

static struct level fit_level(const struct course *course, size_t start, size_t end)
{
    const double centre = median_point(course, start, end);
    struct level level = {start, .end = end};

    for (size_t i = start; i < end; i++)
        course->scratch[i - start] = fabs(course->points[i] - centre);

    const double spread = low_median(course->scratch, end - start) / median_deviation;

    for (size_t i = start; i < end; i++)
        if (fabs(course->points[i] - centre) <= outlier_distance * fmax(spread, course->noise[i]))
            add_point(&level, (double)i, course->points[i]);
    return level;
}

static double variance_of(const struct level_search *search, const struct level *a,
                          const struct level *b)
{
    const double least = course_distance(search->course, search->sample, (a->mean + b->mean) / 2);

    return fmax((a->squares + b->squares) / fmax(a->count + b->count - 2, 1), least * least);
}

/* Student's two-sample test. */
static double compare_levels(const struct level_search *search, const struct level *a,
                             const struct level *b)
{
    const double error = sqrt(variance_of(search, a, b) * (1 / a->count + 1 / b->count));

    if (a->mean == b->mean || a->count + b->count < 3)
        return 1;
    return error > 0
               ? student_p_value((b->mean - a->mean) / error, (size_t)(a->count + b->count) - 2)
               : 0;
}

static void test_level(struct level_search *search, size_t i)
{
    if (i && i < search->count)
        search->levels[i].p_value =
            compare_levels(search, &search->levels[i - 1], &search->levels[i]);
}

/* Takes out the least significant change, until all are significant. */
static void merge_levels(struct level_search *search, double significance)
{
    struct level *levels = search->levels;

    for (size_t i = 1; i < search->count; i++)
        test_level(search, i);
    while (search->count > 1) {
        size_t weakest = 1;

        for (size_t i = 2; i < search->count; i++)
            weakest = levels[i].p_value > levels[weakest].p_value ? i : weakest;
        if (levels[weakest].p_value <= significance)
            return;
        levels[weakest - 1] =
            fit_level(search->course, levels[weakest - 1].start, levels[weakest].end);
        memmove(&levels[weakest], &levels[weakest + 1],
                (--search->count - weakest) * sizeof *levels);
        test_level(search, weakest - 1);
        test_level(search, weakest);
    }
}

/* Slow creep divides into levels too, but one straight line fits two of them better. */
static bool is_abrupt(const struct level_search *search, size_t level, double price)
{
    const struct level *a = &search->levels[level - 1], *b = a + 1;
    const struct course *course = search->course;
    const size_t near = b->start - a->start > LASTING_RUNS ? b->start - LASTING_RUNS : a->start;
    const double jump = median_point(course, b->start, b->start + LASTING_RUNS) -
                        median_point(course, near, b->start);
    const double weight = a->count * b->count / (a->count + b->count);
    const double up = b->mean - a->mean, across = b->middle - a->middle;
    const double tilt = a->tilt + b->tilt + weight * across * up;
    const double by_line = tilt * tilt / (a->width + b->width + weight * across * across);

    return weight * up * up - by_line > price * variance_of(search, a, b) ||
           (jump * up > 0 &&
            fabs(jump) > plain_jump * fmax(course->noise[b->start - 1], course->noise[b->start]));
}

/* Whether the change to `other` is gradual, and goes the same way as that to `level`. */
static bool continues_slope(const struct level_search *search, size_t level, size_t other)
{
    const struct level *levels = search->levels;

    return other && other < search->count && !is_abrupt(search, other, step_price) &&
           (levels[other].mean > levels[other - 1].mean) ==
               (levels[level].mean > levels[level - 1].mean);
}

void search_levels(struct level_search *search)
{
    const struct course *course = search->course;
    /* Bonferroni's, for a change at any run of any row. */
    const double significance = SIGNIFICANCE / (search->row_count * (double)course->count);
    size_t *starts = ecalloc(course->count + 1, sizeof *starts);

    search->count =
        find_levels(course->points, course->noise, course->count, -2 * log(significance), starts);
    for (size_t i = 0; i < search->count; i++)
        search->levels[i] = fit_level(course, starts[i], starts[i + 1]);
    free(starts);
    merge_levels(search, significance);
    for (size_t i = 1; i < search->count; i++)
        search->levels[i].is_step =
            is_abrupt(search, i,
                      continues_slope(search, i, i - 1) || continues_slope(search, i, i + 1)
                          ? step_price_on_slope
                          : step_price);
}

size_t count_departed(const struct level_search *search)
{
    const struct course *course = search->course;
    const struct level *last = &search->levels[search->count - 1];

    for (size_t count = LASTING_RUNS - 1; count > 0; count--) {
        if (last->end - last->start < count + 2)
            continue;

        const struct level rest = fit_level(course, last->start, last->end - count);
        const double direction = course->points[last->end - 1] - rest.mean;
        bool have_left = true;

        for (size_t i = rest.end; i < last->end; i++)
            have_left &=
                (course->points[i] - rest.mean) * direction > 0 &&
                fabs(course->points[i] - rest.mean) > outlier_distance * course->noise[i] &&
                compare_levels(search, &rest,
                               &(struct level){.count = 1, .mean = course->points[i]}) <=
                    departure_significance / search->row_count;
        if (have_left)
            return count;
    }
    return 0;
}

bool may_start_at(const struct level_search *search, size_t level, size_t point)
{
    const struct level *a = &search->levels[level - 1], *b = a + 1;
    const bool is_later = point > b->start;
    double loss = 0;

    if (point <= a->start || point + LASTING_RUNS > b->end)
        return false;
    for (size_t i = is_later ? b->start : point; i < (is_later ? point : b->start); i++)
        loss += (b->mean - a->mean) * (2 * search->course->points[i] - a->mean - b->mean);
    return (is_later ? loss : -loss) <= place_doubt * variance_of(search, a, b);
}
