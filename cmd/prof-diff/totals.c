#include "prof-diff/totals.h"

#include "base/diag.h"
#include "table/sum_rules.h"

#include <inttypes.h>

bool can_test_total(const struct gate *gate, const struct column *cost, bool has_total,
                    bool is_filtered)
{
    if (!gate->limit_count || gate->is_for_each)
        return true;
    if (!has_total)
        diag_error("these rows' %s has no total for the gate to test; try --each", cost->name);
    else if (is_share(cost) && !is_filtered)
        diag_error("%s is a share, so its total says nothing; gate on counts, or try --each or -m",
                   cost->name);
    return has_total && (!is_share(cost) || is_filtered);
}

static struct change change_from(int64_t old, int64_t growth)
{
    struct change change;
    int64_t new = old;

    change_between(&change, cell_count(old), cell_count(count_add(&new, growth) ? new : INT64_MAX));
    return change;
}

/*
 * A heap's rows may be those of a stand-in for a snapshot that has no tree. Two profiles then have
 * true totals, but a saved table has only its stand-in's; and no row or filter sees the difference.
 */
void test_total(struct gate *gate, const struct comparison *comparison, const struct diff *diff,
                bool has_changed)
{
    const struct facts *old = &comparison->sides[OLD].facts, *new = &comparison->sides[NEW].facts;
    const bool are_true = old->has_true_total && new->has_true_total;
    const bool is_whole = !gate->is_for_each && !comparison->is_filtered;

    if (is_whole && are_true) {
        const struct change truth = change_from(old->true_total, new->true_total - old->true_total);

        gate_test(gate, &truth, NULL, 0);
        return;
    }
    if (!gate->is_for_each)
        gate_test(gate, &diff->total, NULL, 0);
    if (!new->unattributed || gate->exceeding)
        return;

    const int64_t shown = new->true_total - new->unattributed;
    const int64_t before = are_true   ? old->true_total
                           : is_whole ? diff->total.old.number.units
                                      : shown;
    const struct change unseen = change_from(
        before, is_whole ? new->true_total - before : new->unattributed - old->unattributed);

    if (gate_broken_limit(gate, &unseen) && (are_true || has_changed))
        gate_object(gate, "%s: the heap reaches %" PRId64 " bytes " UNSEEN_GROWTH,
                    comparison->sides[NEW].name.data, new->true_total);
    else if (!are_true)
        diag_warning(
            comparison->sides[NEW].name.data,
            "the gate tested the snapshot that has a tree, as a saved table holds no other");
}
