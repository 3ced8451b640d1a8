#include "prof-diff/rank_test.h"

#include "base/memory.h"

#include <math.h>

enum { MOST_EXACT = 50, MOST_EXACT_WITH_TIES = 25 };

/* Returns 2U: each old value scores 2 for a new one below it, and 1 for an equal one. */
static size_t score(struct rank_test *test, const int64_t *old, const int64_t *new, size_t *groups)
{
    size_t twice_u = 0;

    *groups = 0;
    for (size_t i = 0, j = 0; i < test->old_count || j < test->new_count;) {
        const size_t first_old = i, first_new = j;
        const int64_t value =
            j == test->new_count || (i < test->old_count && old[i] < new[j]) ? old[i] : new[j];

        while (i < test->old_count && old[i] == value)
            i++;
        while (j < test->new_count && new[j] == value)
            j++;
        twice_u += (i - first_old) * (first_new + j);
        test->ties[(*groups)++] = i - first_old + j - first_new;
    }
    return twice_u;
}

static size_t score_count(const struct rank_test *test)
{
    return 2 * test->old_count * test->new_count + 1;
}

/*
 * Deals the groups of equal values out to the two sides in every way. Row k of `ways` counts, by
 * their scores, the deals so far that gave k values to the old side. Returns the last row.
 */
static double *count_orders(const struct rank_test *test, size_t groups)
{
    const size_t width = score_count(test);
    double *ways = ecalloc((test->old_count + 1) * width, sizeof *ways);

    ways[0] = 1;
    for (size_t group = 0, dealt = 0; group < groups; dealt += test->ties[group++]) {
        const size_t size = test->ties[group];

        for (size_t old = dealt < test->old_count ? dealt + 1 : test->old_count; old-- > 0;) {
            const size_t new = dealt - old;
            double choices = 1;

            for (size_t taken = 1; taken <= size && old + taken <= test->old_count; taken++) {
                const size_t gain = taken * (2 * new + size - taken);
                const bool fits = new + size - taken <= test->new_count;

                choices = choices * (double)(size - taken + 1) / (double)taken;
                for (size_t u = 0; fits && u <= 2 * old * new; u++)
                    ways[(old + taken) * width + u + gain] += choices * ways[old * width + u];
            }
        }
    }
    memmove(ways, ways + test->old_count * width, width * sizeof *ways);
    return erealloc(ways, width, sizeof *ways);
}

static double exact_p_value(struct rank_test *test, size_t twice_u, size_t groups, bool has_ties)
{
    double **orders = has_ties ? &test->tied : &test->untied;
    double below = 0, above = 0;

    if (has_ties || !*orders) {
        free(*orders);
        *orders = count_orders(test, groups);
    }
    for (size_t u = 0; u < score_count(test); u++) {
        below += u <= twice_u ? (*orders)[u] : 0;
        above += u >= twice_u ? (*orders)[u] : 0;
    }
    return fmin(1, 2 * fmin(below, above) / (below + above - (*orders)[twice_u]));
}

static double normal_p_value(const struct rank_test *test, size_t twice_u, size_t groups)
{
    const double pairs = (double)test->old_count * (double)test->new_count;
    const double count = (double)(test->old_count + test->new_count);
    double ties = 0;

    for (size_t i = 0; i < groups; i++)
        ties += pow((double)test->ties[i], 3) - (double)test->ties[i];

    const double variance = pairs / 12 * (count + 1 - ties / (count * (count - 1)));
    const double distance = (fabs((double)twice_u - pairs) - 1) / 2;

    return distance > 0 ? erfc(distance / sqrt(2 * variance)) : 1;
}

double rank_test_p_value(struct rank_test *test, const int64_t *old, const int64_t *new)
{
    const size_t count = test->old_count + test->new_count;
    size_t groups;

    if (!test->ties)
        test->ties = ecalloc(count, sizeof *test->ties);

    const size_t twice_u = score(test, old, new, &groups);
    const size_t most = groups < count ? MOST_EXACT_WITH_TIES : MOST_EXACT;

    return test->old_count <= most && test->new_count <= most
               ? exact_p_value(test, twice_u, groups, groups < count)
               : normal_p_value(test, twice_u, groups);
}

double least_p_value(size_t old_count, size_t new_count)
{
    struct rank_test test = {old_count, .new_count = new_count};
    int64_t *ranks = ecalloc(old_count + new_count, sizeof *ranks);

    for (size_t i = 0; i < old_count + new_count; i++)
        ranks[i] = (int64_t)i;

    const double least = rank_test_p_value(&test, ranks, ranks + old_count);

    rank_test_free(&test);
    free(ranks);
    return least;
}

void rank_test_free(struct rank_test *test)
{
    free(test->ties);
    free(test->untied);
    free(test->tied);
}
