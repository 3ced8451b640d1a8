#include "prof-diff/report.h"

#include "prof-diff/parts.h"
#include "prof-diff/totals.h"

#include "base/diag.h"
#include "io/output.h"
#include "table/write/rows.h"
#include "table/write/screen.h"
#include "table/write/table.h"
#include "text/number.h"

static void put_terminal_totals(struct buffer *out, const struct diff *diff)
{
    static const char *const roles[] = {"old", "new"};
    const int64_t delta = diff->total.delta.number.units;
    struct buffer figures[SIDE_COUNT] = {0}, text = {0};

    put_grouped_decimal(&figures[OLD], diff->total.old.number, 0);
    put_grouped_decimal(&figures[NEW], diff->total.new.number, 0);

    const size_t width =
        figures[OLD].size > figures[NEW].size ? figures[OLD].size : figures[NEW].size;

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        put_format(out, "%s  ", roles[i]);
        put_right_aligned(out, buffer_span(&figures[i]), width);
        put_format(out, " %s  ", diff->cost);
        text.size = 0;
        put_escaped(&text, span_of(diff->sides[i]->name), ESCAPE_TERMINAL);
        put_string(&text, i == OLD && diff->normalizes ? ", scaled to new below" : "");
        put_styled(out, buffer_span(&text), STYLE_DIM);
        put_char(out, '\n');
        buffer_free(&figures[i]);
    }
    buffer_set(&text, SPAN("     "));
    put_change(&text, &diff->total);
    put_styled(out, buffer_span(&text), delta > 0 ? STYLE_RED : delta < 0 ? STYLE_GREEN : NULL);
    put_string(out, "\n\n");
    buffer_free(&text);
}

static void put_markdown_totals(struct buffer *out, const struct diff *diff)
{
    put_string(out, "**");
    put_escaped(out, span_of(diff->cost), ESCAPE_MARKDOWN);
    put_string(out, ": ");
    put_change(out, &diff->total);
    put_string(out, "**");
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        put_string(out, i == OLD ? ", from " : " to ");
        put_grouped_decimal(out, (i == OLD ? diff->total.old : diff->total.new).number, 0);
        put_string(out, " in ");
        put_escaped(out, span_of(diff->sides[i]->name), ESCAPE_MARKDOWN);
    }
    put_string(out, diff->normalizes ? "; old is scaled to new below\n\n" : "\n\n");
}

/* The function that a row is about; for a call, its callee. */
static struct span subject_of(const struct diff *diff)
{
    const int function = header_column(&diff->header, "function");

    return cell_text_at(diff->cells,
                        function != NO_COLUMN ? function : header_column(&diff->header, "callee"));
}

/* Returns whether any row has changed. */
static bool write_rows(const struct comparison *comparison, struct diff *diff,
                       const struct view *view, struct gate *gate)
{
    struct rows *rows = rows_open(view, &diff->header);
    struct names unknown = {0};
    bool has_changed = false;

    /* Growth and shrinkage cancel out, so a share of their sum would mean nothing. */
    rows_set_total(rows, (struct decimal){0, 0});
    rows_set_cost(rows, diff->cost);
    while (comparison->are_rows_comparable && diff_next(diff)) {
        const bool is_known = diff->change.delta.kind == CELL_NUMBER;

        if (!is_known && has_parts(comparison, subject_of(diff)))
            names_add(&unknown, subject_of(diff));
        else if (gate->is_for_each || (gate->limit_count && !is_known))
            gate_test(gate, &diff->change, diff->cells + FIRST_LABEL,
                      diff->header.count - FIRST_LABEL);
        if (diff->is_changed)
            rows_add(rows, diff->cells);
        has_changed |= diff->is_changed;
    }
    test_parts(gate, comparison, &unknown);
    names_free(&unknown);
    rows_close(rows);
    return has_changed;
}

void write_diff(const struct comparison *comparison, struct diff *diff, const struct view *view,
                struct gate *gate)
{
    const bool has_header = !comparison->command->settings->tables.no_header;

    if (!can_test_total(gate, comparison, diff))
        return;
    if (diff->has_total && has_header && table_format() == AS_TERMINAL)
        put_terminal_totals(output(), diff);
    if (diff->has_total && has_header && table_format() == AS_MARKDOWN)
        put_markdown_totals(output(), diff);

    const bool has_changed = write_rows(comparison, diff, view, gate);

    if (gate->limit_count)
        test_total(gate, comparison, diff, has_changed);
}
