#include "analysis/series/levels.h"

#include "base/memory.h"

#include <math.h>

/* Of the penalty. Two outliers then never pay for a level, and three can pay for its two ends. */
static const double loss_cap = 0.8;

/* Levels closer than this many standard deviations fit about equally well. */
static const double level_spacing = 0.25;

/* The best division of the points so far; among candidates, the best that ends at one level. */
struct division {
    double loss;
    size_t last_start;
};

struct level_candidate {
    double level, noise;
    double recent[LASTING_RUNS]; /* the losses of the last points */
    struct division best;
};

static int compare_candidates(const void *first, const void *second)
{
    const struct level_candidate *a = first, *b = second;

    return a->level != b->level ? (a->level > b->level) - (a->level < b->level)
                                : (a->noise > b->noise) - (a->noise < b->noise);
}

static size_t choose_candidates(struct level_candidate *candidates, const double *points,
                                const double *noise, size_t count)
{
    size_t kept = 1;

    for (size_t i = 0; i < count; i++)
        candidates[i] = (struct level_candidate){points[i], .noise = noise[i]};
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 1; i < count; i++)
        if (candidates[i].level - candidates[kept - 1].level > level_spacing * candidates[i].noise)
            candidates[kept++] = candidates[i];
    return kept;
}

/* Takes in one more point. The level goes on, or began LASTING_RUNS points ago after `fresh`. */
static void extend(struct level_candidate *candidate, size_t point, double loss,
                   struct division fresh)
{
    candidate->recent[point % LASTING_RUNS] = loss;
    candidate->best.loss += loss;
    for (size_t i = 0; i < LASTING_RUNS; i++)
        fresh.loss += candidate->recent[i];
    /* A point that fits neither level is not the first of the new one, whatever the rounding. */
    if (fresh.loss <= candidate->best.loss + 1e-9)
        candidate->best = fresh;
}

size_t find_levels(const double *points, const double *noise, size_t count, double penalty,
                   size_t *starts)
{
    struct level_candidate *candidates = ecalloc(count, sizeof *candidates);
    struct division *best = ecalloc(count + 1, sizeof *best); /* by the number of points */
    const size_t candidate_count = choose_candidates(candidates, points, noise, count);
    const double cap = loss_cap * penalty;
    size_t levels = 0;

    for (size_t end = 1; end <= count; end++) {
        const double point = points[end - 1], weight = 1 / (noise[end - 1] * noise[end - 1]);
        const size_t start = end < 2 * LASTING_RUNS - 1 ? 0 : end - LASTING_RUNS;
        const struct division fresh = {start ? best[start].loss + penalty : INFINITY, start};

        best[end].loss = INFINITY;
        for (struct level_candidate *own = candidates; own < candidates + candidate_count; own++) {
            const double loss = (point - own->level) * (point - own->level) * weight;

            extend(own, end, loss < cap ? loss : cap, fresh);
            if (own->best.loss < best[end].loss)
                best[end] = own->best;
        }
    }
    for (size_t end = count; end; end = best[end].last_start)
        levels++;
    starts[levels] = count;
    for (size_t i = levels; i > 0; i--)
        starts[i - 1] = best[starts[i]].last_start;
    free(candidates);
    free(best);
    return levels;
}
