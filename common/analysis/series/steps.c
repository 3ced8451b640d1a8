#include "analysis/series/trend.h"

#include "analysis/series/changes.h"
#include "analysis/series/statistics.h"

#include <math.h>

/* The smallest step that is asked for, in least noises: finer detail only splits levels. */
static const double least_step = 8;

struct step_finder {
    const struct series *series;
    double share; /* a fraction */
    struct findings *steps, *recent;
    struct course course;
    struct level_search search;
    double least_move; /* that share of the smallest total */
    size_t *moving;    /* the rows that move by so much; the total is last */
    size_t moving_count;
};

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;

        a = b;
        b = rest;
    }
    return a;
}

/* The least cost of a row that keeps coming and going, as a rarely sampled one does; else 0. */
static double least_flicker(const struct course *course)
{
    size_t arrivals = 0;
    double least = INFINITY;

    for (size_t i = 1; i < course->count; i++) {
        arrivals += course->costs[i] && !course->costs[i - 1];
        least = course->costs[i] ? fmin(least, fabs((double)course->costs[i])) : least;
    }
    return arrivals > 1 ? least : 0;
}

/*
 * Also finds what one sample costs, as a row of few samples may well be equal in three runs.
 * Counts are exact, however round they are, if no row is noisy.
 */
static void survey_rows(struct step_finder *finder)
{
    struct course *course = &finder->course;
    const size_t row_count = finder->series->row_count;
    double *flickers = ecalloc(row_count + 1, sizeof *flickers), jitter = 0;
    size_t flicker_count = 0;
    uint64_t divisor = 0;

    for (size_t i = 0; i <= row_count; i++) {
        if (!course_load(course, i < row_count ? i : TOTAL_ROW) ||
            fmax((double)course->highest, -(double)course->lowest) < finder->least_move)
            continue;
        finder->search.row_count++;
        for (size_t run = 0; run < course->count && divisor != 1; run++)
            divisor = common_divisor(count_magnitude(course->costs[run]), divisor);
        flickers[flicker_count] = least_flicker(course);
        flicker_count += flickers[flicker_count] > 0;
        jitter = fmax(jitter, course_jitter(course));
        if (course->highest > course->lowest &&
            (double)course->highest - (double)course->lowest >= finder->least_move)
            finder->moving[finder->moving_count++] = course->row;
    }
    finder->search.sample =
        fmin(jitter, fmax((double)divisor, low_median(flickers, flicker_count)));
    free(flickers);
}

static void add_change(struct step_finder *finder, struct findings *findings, size_t start,
                       size_t change, size_t end)
{
    const struct course *course = &finder->course;
    const struct cell before = course_median(course, start, change),
                      after = course_median(course, change, end);
    const double move = fabs(decimal_to_double(after.number) - decimal_to_double(before.number)) *
                        pow(10, finder->series->scale);

    if (move > 0 && move >= finder->share * course_total(course, start, change))
        findings_add(findings, (struct finding){course->row, .run = course->runs[change]}, before,
                     after);
}

/* A function shows its step more sharply than the total does, which has the noise of all. */
static void align_with_functions(struct step_finder *finder, size_t level)
{
    struct level *own = &finder->search.levels[level];
    const bool is_up = own->mean > own[-1].mean;
    const struct finding *best = NULL;

    for (size_t i = 0; i < finder->steps->count; i++) {
        const struct finding *step = &finder->steps->items[i];

        if ((step->change.delta.number.units > 0) == is_up &&
            may_start_at(&finder->search, level, step->run) &&
            (!best ||
             decimal_compare_magnitude(step->change.delta.number, best->change.delta.number) > 0))
            best = step;
    }
    if (best)
        own[-1].end = own->start = best->run;
}

static void search_row(struct step_finder *finder, size_t row)
{
    struct level_search *search = &finder->search;

    course_load(&finder->course, row);
    course_measure(&finder->course, fmax(fmax(finder->least_move, 1) / least_step, search->sample));
    search_levels(search);
    for (size_t i = 1; i < search->count && row == TOTAL_ROW; i++)
        align_with_functions(finder, i);
    for (const struct level *own = search->levels + 1; own < search->levels + search->count; own++)
        if (own->is_step)
            add_change(finder, finder->steps, own[-1].start, own->start, own->end);

    const struct level *last = &search->levels[search->count - 1];
    const size_t departed = count_departed(search);

    if (departed)
        add_change(finder, finder->recent, last->start, last->end - departed, last->end);
}

void find_steps(struct findings *steps, struct findings *recent, const struct series *series,
                double min_share)
{
    struct step_finder finder = {
        series, min_share / 100,        steps,
        recent, .least_move = INFINITY, .moving = ecalloc(series->row_count + 1, sizeof(size_t))};

    course_open(&finder.course, series);
    finder.search = (struct level_search){
        &finder.course, .levels = ecalloc(series->run_count, sizeof(struct level))};
    for (size_t run = 0; run < series->run_count; run++)
        finder.least_move =
            fmin(finder.least_move, finder.share * fabs((double)series->totals[run]));
    survey_rows(&finder);
    for (size_t i = 0; i < finder.moving_count; i++)
        search_row(&finder, finder.moving[i]);
    findings_sort(steps, series);
    findings_sort(recent, series);
    course_close(&finder.course);
    free(finder.search.levels);
    free(finder.moving);
}
