#include "analysis/series/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_costs(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;

    return (a > b) - (a < b);
}

void sort_costs(int64_t *costs, size_t count)
{
    qsort(costs, count, sizeof *costs, compare_costs);
}

struct decimal median_of_sorted(const int64_t *costs, size_t count, int scale)
{
    const int64_t low = costs[(count - 1) / 2];
    const uint64_t gap = (uint64_t)costs[count / 2] - (uint64_t)low;
    struct decimal median = {low + (int64_t)(gap / 2), scale};

    if (gap % 2 && scale < DECIMAL_MOST_SCALE)
        decimal_add(&median, (struct decimal){5, scale + 1});
    return median;
}

static int compare_values(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;

    return (a > b) - (a < b);
}

double low_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
    return count ? values[(count - 1) / 2] : 0;
}

/* For whole degrees of freedom the distribution is a finite sum: Abramowitz and Stegun, 26.7.3. */
double student_p_value(double t, size_t freedom)
{
    const double angle = atan(fabs(t) / sqrt((double)freedom)), cosine = cos(angle);
    double sum = 0, term = freedom % 2 ? cosine : 1;

    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return fmax(0, 1 - (freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum));
}
