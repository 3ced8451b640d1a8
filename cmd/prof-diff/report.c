#include "prof-diff/report.h"

#include "prof-diff/heading.h"
#include "prof-diff/parts.h"
#include "prof-diff/totals.h"

#include "table/write/rows.h"

/* The function that a row is about; for a call, its callee. */
static struct span subject_of(const struct diff *diff)
{
    const int function = header_column(&diff->header, "function");

    return cell_text_at(diff->cells,
                        function != NO_COLUMN ? function : header_column(&diff->header, "callee"));
}

/* `broken` gets the functions of unknown cost that broke a limit with one of their parts. */
static void test_rows(const struct comparison *comparison, struct diff *diff, struct gate *gate,
                      struct names *broken)
{
    struct names unknown = {0};
    bool has_changed = false;

    while (comparison->are_rows_comparable && diff_next(diff)) {
        const bool is_known = diff->change.delta.kind == CELL_NUMBER;

        if (!is_known && has_parts(comparison, subject_of(diff)))
            names_add(&unknown, subject_of(diff));
        else if (gate->is_for_each || !is_known)
            gate_test(gate, &diff->change, diff->cells + FIRST_LABEL,
                      diff->header.count - FIRST_LABEL);
        has_changed |= diff->is_changed;
    }
    diff_rewind(diff);
    test_parts(gate, comparison, &unknown, broken);
    test_total(gate, comparison, diff, has_changed);
    names_free(&unknown);
}

struct rows *open_diff_rows(const struct view *view, const struct header *header, const char *cost)
{
    struct rows *rows = rows_open(view, header);

    /* Growth and shrinkage cancel out, so a share of their sum would mean nothing. */
    rows_set_total(rows, (struct decimal){0, 0});
    rows_set_cost(rows, cost);
    return rows;
}

void write_diff(const struct comparison *comparison, struct diff *diff, const struct view *view,
                struct gate *gate)
{
    struct names broken = {0};

    if (!can_test_total(gate, group_header(diff->sides[OLD]->group)->columns, diff->has_total,
                        comparison->is_filtered))
        return;
    if (gate->limit_count)
        test_rows(comparison, diff, gate, &broken);
    if (has_heading(comparison->command))
        write_heading(&(struct diff_heading){diff->cost,
                                             {diff->sides[OLD]->name, diff->sides[NEW]->name},
                                             diff->has_total ? &diff->total : NULL,
                                             "",
                                             diff->normalizes},
                      gate);

    struct rows *rows = open_diff_rows(view, &diff->header, diff->cost);

    while (comparison->are_rows_comparable && diff_next(diff)) {
        const char *mark = diff->change.delta.kind == CELL_EMPTY && broken.count &&
                                   names_find(&broken, subject_of(diff)) != NO_ID
                               ? ABOVE_LIMIT
                               : gate_mark(gate, &diff->change, &diff->total);

        if (!diff->is_changed)
            continue;
        if (mark)
            rows_mark_next(rows, mark);
        rows_add(rows, diff->cells);
    }
    rows_close(rows);
    names_free(&broken);
}
