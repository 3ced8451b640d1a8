#include "prof-diff/compare.h"

#include "base/diag.h"
#include "base/limits.h"
#include "io/output.h"
#include "table/write/rows.h"
#include "table/write/screen.h"
#include "table/write/table.h"
#include "text/number.h"

enum { DELTA_COLUMN, OLD_COLUMN, NEW_COLUMN, PERCENT_COLUMN, FIRST_LABEL };

struct comparison {
    struct side *sides;
    struct gate *gate;
    bool normalizes;
    const struct header *header; /* of the sides: the cost, then the labels */
    const char *cost;
    bool has_totals;
    struct decimal totals[SIDE_COUNT];
    struct rows *rows;
    struct cell *cells;
    bool has_overflowed;
    uint64_t measured; /* rows whose change is known */
};

/* Rows that had to be kept apart do not add up to a total either. */
static bool adds_up(const struct header *header)
{
    const bool is_share = span_ends(span_of(header->columns[0].name), "_pct");

    return header->columns[0].role == ROLE_COST && !header_has(header, "snapshot") &&
           !header_has(header, "depth") &&
           !(is_share && (header_has(header, "source") || header_has(header, "benchmark")));
}

static bool repeats_other_rows(const struct comparison *comparison, const struct cell *labels)
{
    for (size_t i = 0; i + 1 < comparison->header->count; i++)
        if (cell_has_text(&labels[i]) && is_whole_cycle(labels[i].text))
            return true;
    return false;
}

/* Returns whether the side measured anything. */
static bool add_up(struct comparison *comparison, size_t side)
{
    const struct group *group = comparison->sides[side].group;
    bool has_cost = false;

    for (size_t row = 0; row < group_row_count(group); row++) {
        const struct cell cost = group_cost(group, row, 0);

        has_cost |= cell_number(&cost).units != 0;
        group_labels(group, row, comparison->cells);
        if (comparison->has_totals && !repeats_other_rows(comparison, comparison->cells) &&
            !decimal_add(&comparison->totals[side], cell_number(&cost)))
            comparison->has_overflowed = true;
    }
    return comparison->has_totals ? comparison->totals[side].units != 0 : has_cost;
}

static void explain_nothing(const struct comparison *comparison, struct side *side, bool is_error)
{
    struct buffer text = {0};

    if (group_row_count(side->group) == 0)
        put_string(&text, "it has no rows");
    else
        put_format(&text, "its %s is 0", comparison->cost);
    if (group_row_count(side->group) && span_find_byte(buffer_span(&side->costs), ','))
        put_format(&text, "; --cost can be %s", buffer_string(&side->costs));
    if (is_error)
        diag_error("%s: nothing was measured: %s", buffer_string(&side->name),
                   buffer_string(&text));
    else
        diag_warning(buffer_string(&side->name), "nothing was measured: %s", buffer_string(&text));
    buffer_free(&text);
}

static bool is_sound(struct comparison *comparison)
{
    const bool is_gate = comparison->gate->limit_text != NULL;
    const bool needs_costs = is_gate || comparison->normalizes;
    const bool has_old = add_up(comparison, OLD), has_new = add_up(comparison, NEW);

    if (comparison->has_overflowed)
        return false;
    if (!comparison->has_totals && comparison->normalizes) {
        diag_error("these rows' %s has no total to normalize by", comparison->cost);
        return false;
    }
    if (!comparison->has_totals && is_gate && !comparison->gate->is_for_each) {
        diag_error("these rows' %s has no total for the gate to test; try --each",
                   comparison->cost);
        return false;
    }
    if (!has_old || !has_new)
        explain_nothing(comparison, &comparison->sides[has_old ? NEW : OLD], needs_costs);
    return (has_old && has_new) || !needs_costs;
}

static void put_terminal_totals(const struct comparison *comparison, const struct change *total)
{
    static const char *const roles[] = {"old", "new"};
    const int64_t delta = total->delta.number.units;
    struct buffer figures[SIDE_COUNT] = {0}, text = {0}, *out = output();

    put_grouped_decimal(&figures[OLD], total->old.number, 0);
    put_grouped_decimal(&figures[NEW], total->new.number, 0);

    const size_t width =
        figures[OLD].size > figures[NEW].size ? figures[OLD].size : figures[NEW].size;

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        put_format(out, "%s  ", roles[i]);
        put_right_aligned(out, buffer_span(&figures[i]), width);
        put_format(out, " %s  ", comparison->cost);
        text.size = 0;
        put_escaped(&text, buffer_span(&comparison->sides[i].name), ESCAPE_TERMINAL);
        put_string(&text, i == OLD && comparison->normalizes ? ", scaled to new below" : "");
        put_styled(out, buffer_span(&text), STYLE_DIM);
        put_char(out, '\n');
        buffer_free(&figures[i]);
    }
    buffer_set(&text, SPAN("     "));
    put_change(&text, total);
    put_styled(out, buffer_span(&text), delta > 0 ? STYLE_RED : delta < 0 ? STYLE_GREEN : NULL);
    put_string(out, "\n\n");
    buffer_free(&text);
}

static void put_markdown_totals(const struct comparison *comparison, const struct change *total)
{
    struct buffer *out = output();

    put_string(out, "**");
    put_escaped(out, span_of(comparison->cost), ESCAPE_MARKDOWN);
    put_string(out, ": ");
    put_change(out, total);
    put_string(out, "**");
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        put_string(out, i == OLD ? ", from " : " to ");
        put_grouped_decimal(out, (i == OLD ? total->old : total->new).number, 0);
        put_string(out, " in ");
        put_escaped(out, buffer_span(&comparison->sides[i].name), ESCAPE_MARKDOWN);
    }
    put_string(out, comparison->normalizes ? "; old is scaled to new below\n\n" : "\n\n");
}

static void compare_totals(struct comparison *comparison)
{
    struct change total;

    comparison->has_overflowed = !change_between(&total, cell_decimal(comparison->totals[OLD]),
                                                 cell_decimal(comparison->totals[NEW]));
    if (comparison->has_overflowed)
        return;
    if (!settings.no_header && table_format() == AS_TERMINAL)
        put_terminal_totals(comparison, &total);
    if (!settings.no_header && table_format() == AS_MARKDOWN)
        put_markdown_totals(comparison, &total);
    if (comparison->gate->limit_text && !comparison->gate->is_for_each)
        gate_test(comparison->gate, &total, NULL, 0);
}

/* The labels are in place. */
static void compare_row(struct comparison *comparison, struct cell old, struct cell new)
{
    struct cell *cells = comparison->cells;
    struct change change;

    if ((comparison->normalizes && old.kind == CELL_NUMBER &&
         !rescale(&old.number, comparison->totals[OLD], comparison->totals[NEW])) ||
        !change_between(&change, old, new)) {
        comparison->has_overflowed = true;
        return;
    }

    const bool is_known = change.delta.kind == CELL_NUMBER;

    comparison->measured += is_known;
    if (comparison->gate->is_for_each || (comparison->gate->limit_text && !is_known))
        gate_test(comparison->gate, &change, cells + FIRST_LABEL, comparison->header->count - 1);
    if (is_known ? !change.delta.number.units
                 : !cell_number(&old).units && !cell_number(&new).units)
        return;
    cells[DELTA_COLUMN] = change.delta;
    cells[OLD_COLUMN] = change.old;
    cells[NEW_COLUMN] = change.new;
    cells[PERCENT_COLUMN] = change_percent(&change);
    rows_add(comparison->rows, cells);
}

/* A row that one side lacks costs 0 there. */
static void compare_rows(struct comparison *comparison)
{
    struct group *old = comparison->sides[OLD].group, *new = comparison->sides[NEW].group;
    struct cell *labels = comparison->cells + FIRST_LABEL;
    size_t partner;

    for (size_t row = 0; row < group_row_count(old); row++) {
        group_labels(old, row, labels);
        compare_row(comparison, group_cost(old, row, 0),
                    group_find(new, labels, &partner) ? group_cost(new, partner, 0)
                                                      : cell_count(0));
    }
    for (size_t row = 0; row < group_row_count(new); row++) {
        group_labels(new, row, labels);
        if (!group_find(old, labels, &partner))
            compare_row(comparison, cell_count(0), group_cost(new, row, 0));
    }
}

static struct rows *open_rows(const struct view *view, const struct header *sides)
{
    struct header header = {0};

    header_add_all(&header, "delta old new change_pct");
    for (size_t i = 1; i < sides->count; i++) {
        header_add(&header, span_of(sides->columns[i].name));
        header.columns[header.count - 1].role = ROLE_LABEL;
    }

    struct rows *rows = rows_open(view, &header);

    /* Growth and shrinkage cancel out, so a share of their sum would mean nothing. */
    rows_set_total(rows, (struct decimal){0, 0});
    header_free(&header);
    return rows;
}

void compare(struct side sides[SIDE_COUNT], const struct view *view, struct gate *gate,
             bool normalizes)
{
    const struct header *header = group_header(sides[OLD].group);
    struct comparison comparison = {sides,
                                    gate,
                                    normalizes,
                                    header,
                                    header->columns[0].name,
                                    adds_up(header),
                                    .cells =
                                        ecalloc(FIRST_LABEL + header->count, sizeof(struct cell))};

    if (is_sound(&comparison)) {
        if (comparison.has_totals)
            compare_totals(&comparison);
        comparison.rows = open_rows(view, header);
        compare_rows(&comparison);
        rows_close(comparison.rows);
        if (gate->is_for_each && !comparison.measured && !comparison.has_overflowed)
            diag_error("nothing was measured: no row's %s is known on both sides", comparison.cost);
    }
    if (comparison.has_overflowed)
        diag_error(BEYOND_COUNT_LIMIT);
    free(comparison.cells);
}
