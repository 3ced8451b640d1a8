#include "analysis/series/trend.h"

#include "base/diag.h"
#include "base/limits.h"

struct finding_order {
    const struct series *series;
    struct cell *labels;
    struct buffer a, b;
};

void findings_add(struct findings *findings, struct finding finding, struct cell old,
                  struct cell new)
{
    if (!change_between(&finding.change, old, new)) {
        diag_error(BEYOND_COUNT_LIMIT);
        return;
    }
    RESERVE(findings->items, findings->capacity, findings->count + 1);
    findings->items[findings->count++] = finding;
}

static struct span name_of(struct finding_order *sorting, size_t row, struct buffer *name)
{
    name->size = 0;
    series_labels(sorting->series, row, sorting->labels);
    put_labels(name, sorting->labels, sorting->series->labels.count);
    return buffer_span(name);
}

/* A function that rises steadily is what to mend; (all) or (other) only says that there is one. */
static bool is_suspect(struct finding_order *sorting, const struct finding *finding)
{
    return finding->is_steady && finding->row != TOTAL_ROW &&
           !is_invented(name_of(sorting, finding->row, &sorting->a));
}

static int compare_findings(const void *first, const void *second, void *context)
{
    struct finding_order *sorting = context;
    const struct finding *a = first, *b = second;
    int order = is_suspect(sorting, b) - is_suspect(sorting, a);

    order =
        order ? order : decimal_compare_magnitude(b->change.delta.number, a->change.delta.number);
    order = order ? order : (a->run > b->run) - (a->run < b->run);
    /* Where a function explains all of the total's change, it says more. */
    order = order ? order : (a->row == TOTAL_ROW) - (b->row == TOTAL_ROW);
    return order ? order
                 : span_compare(name_of(sorting, a->row, &sorting->a),
                                name_of(sorting, b->row, &sorting->b));
}

void findings_sort(struct findings *findings, const struct series *series)
{
    struct finding_order order = {series,
                                  .labels = ecalloc(series->labels.count, sizeof(struct cell))};

    if (findings->count)
        qsort_r(findings->items, findings->count, sizeof *findings->items, compare_findings,
                &order);
    buffer_free(&order.a);
    buffer_free(&order.b);
    free(order.labels);
}

void findings_free(struct findings *findings)
{
    free(findings->items);
}
