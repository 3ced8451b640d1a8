#include "analysis/diff.h"

#include "base/diag.h"
#include "base/limits.h"
#include "table/sum_rules.h"

/* Returns whether the side measured anything. */
static bool add_up(struct diff *diff, const struct side *side, size_t terms, struct decimal *total)
{
    const struct group *group = side->breakdowns[terms].group;
    bool has_cost = side->has_graph && side->profile.whole && group_row_count(group);

    for (size_t row = 0; row < group_row_count(group); row++) {
        const struct cell cost = group_cost(group, row, 0);

        has_cost |= cell_number(&cost).units != 0;
        if (diff->has_total && !group_row_repeats(group, row))
            diff->has_overflowed |= !decimal_add(total, cell_number(&cost));
    }
    return diff->has_total ? total->units != 0 : has_cost;
}

static void explain_nothing(const struct diff *diff, struct breakdown *side, bool is_error)
{
    struct buffer text = {0};

    if (group_row_count(side->group) == 0)
        put_string(&text, "it has no rows");
    else
        put_format(&text, "its %s is 0", diff->cost);
    if (group_row_count(side->group) && span_find_byte(buffer_span(&side->costs), ','))
        put_format(&text, "; --cost can be %s", buffer_string(&side->costs));
    if (is_error)
        diag_error("%s: nothing was measured: %s", side->name, buffer_string(&text));
    else if (!side->terms->is_optional)
        diag_warning(side->name, "nothing was measured: %s", buffer_string(&text));
    buffer_free(&text);
}

bool diff_open(struct diff *diff, struct comparison *comparison, size_t terms, bool normalizes)
{
    struct breakdown *old = &comparison->sides[OLD].breakdowns[terms];
    struct breakdown *new = &comparison->sides[NEW].breakdowns[terms];
    const struct header *header = group_header(old->group);
    const bool needs_costs = comparison->is_gate || normalizes;
    struct decimal totals[SIDE_COUNT] = {0};

    *diff = (struct diff){header->columns[0].name, .has_total = rows_have_total(header),
                          .cells = ecalloc(FIRST_LABEL + header->count, sizeof(struct cell)),
                          .sides = {old, new}, .normalizes = normalizes};
    header_add_all(&diff->header, "delta old new change_pct");
    header_add_labels(&diff->header, header, 1);

    const bool has_old = add_up(diff, &comparison->sides[OLD], terms, &totals[OLD]);
    const bool has_new = add_up(diff, &comparison->sides[NEW], terms, &totals[NEW]);

    diff->has_overflowed |=
        !change_between(&diff->total, cell_decimal(totals[OLD]), cell_decimal(totals[NEW]));
    if (diff->has_overflowed)
        return false;
    if (!diff->has_total && normalizes) {
        diag_error("these rows' %s has no total to normalize by", diff->cost);
        return false;
    }
    if (!has_old || !has_new)
        explain_nothing(diff, has_old ? new : old, needs_costs);
    return (has_old && has_new) || !needs_costs;
}

/* The labels are in place. */
static bool compare(struct diff *diff, struct cell old, struct cell new)
{
    struct change *change = &diff->change;

    if ((diff->normalizes && old.kind == CELL_NUMBER &&
         !rescale(&old.number, diff->total.old.number, diff->total.new.number)) ||
        !change_between(change, old, new)) {
        diff->has_overflowed = true;
        return false;
    }
    diff->is_changed = is_change(change);
    diff->cells[DELTA_COLUMN] = change->delta;
    diff->cells[OLD_COLUMN] = change->old;
    diff->cells[NEW_COLUMN] = change->new;
    diff->cells[PERCENT_COLUMN] = diff->is_changed ? change_percent(change) : cell_empty();
    return true;
}

/* A row that is known not to have changed is neither shown nor beyond a limit. */
static void name_row(struct diff *diff)
{
    if (diff->is_changed || diff->change.delta.kind != CELL_NUMBER)
        breakdown_spell_stacks(diff->sides[diff->side], diff->cells + FIRST_LABEL);
}

bool diff_next(struct diff *diff)
{
    for (; diff->side < SIDE_COUNT; diff->side++, diff->row = 0) {
        struct group *own = diff->sides[diff->side]->group,
                     *other = diff->sides[!diff->side]->group;

        while (diff->row < group_row_count(own)) {
            const struct cell cost = group_cost(own, diff->row, 0);
            size_t partner;

            group_labels(own, diff->row++, diff->cells + FIRST_LABEL);

            const bool has_partner = group_find(other, diff->cells + FIRST_LABEL, &partner);
            const struct cell theirs = has_partner ? group_cost(other, partner, 0) : cell_count(0);

            diff->has_partner = has_partner;
            if (diff->side == OLD ? compare(diff, cost, theirs)
                                  : !has_partner && compare(diff, theirs, cost)) {
                name_row(diff);
                return true;
            }
        }
    }
    return false;
}

void diff_close(struct diff *diff)
{
    if (diff->has_overflowed)
        diag_error(BEYOND_COUNT_LIMIT);
    header_free(&diff->header);
    free(diff->cells);
}
