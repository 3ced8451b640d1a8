#include "prof-diff/gate.h"

#include "base/diag.h"
#include "text/number.h"

#include <inttypes.h>

enum { LONGEST_NAME = 500 };

static bool is_exceeded(const struct gate *gate, const struct change *change)
{
    const struct decimal delta = change->delta.number;

    if (decimal_compare(delta, gate->min_delta) < 0)
        return false;
    return gate->is_percent ? exceeds_percent(delta, change->old.number, gate->limit)
                            : decimal_compare(delta, gate->limit) > 0;
}

void gate_test(struct gate *gate, const struct change *change, const struct cell *labels,
               size_t label_count)
{
    if (change->delta.kind == CELL_EMPTY) {
        gate->unknown++;
        return;
    }
    if (!is_exceeded(gate, change))
        return;
    if (gate->exceeding++ && decimal_compare(change->delta.number, gate->worst.delta.number) <= 0)
        return;
    gate->worst = *change;
    gate->worst_name.size = 0;
    for (size_t i = 0; i < label_count; i++) {
        put_string(&gate->worst_name, i ? " / " : "");
        put_cell(&gate->worst_name, &labels[i], ESCAPE_TERMINAL);
    }
}

static void report_excess(const struct gate *gate, const char *cost)
{
    const struct span name = buffer_span(&gate->worst_name);
    struct buffer line = {0};

    /* The end of a stack says more than its start. */
    if (name.size > LONGEST_NAME)
        put_format(&line, "%s of ...%.*s", cost, LONGEST_NAME, span_end(name) - LONGEST_NAME);
    else if (name.size)
        put_format(&line, "%s of %.*s", cost, (int)name.size, name.data);
    else
        put_format(&line, gate->is_for_each ? "%s" : "total %s", cost);
    put_string(&line, " grew from ");
    put_grouped_decimal(&line, gate->worst.old.number, 0);
    put_string(&line, " to ");
    put_grouped_decimal(&line, gate->worst.new.number, 0);
    put_string(&line, ", ");
    put_change(&line, &gate->worst);
    put_format(&line, ", above the limit of %s", gate->limit_text);
    if (gate->exceeding > 1)
        put_format(&line, "; so did %" PRIu64 " more", gate->exceeding - 1);
    diag_gate("%s", buffer_string(&line));
    buffer_free(&line);
}

void gate_conclude(struct gate *gate, const char *cost)
{
    if (gate->unknown)
        diag_warning(NULL, "the gate passed over %" PRIu64 " %s whose %s is unknown", gate->unknown,
                     gate->unknown == 1 ? "row" : "rows", cost);
    if (gate->exceeding)
        report_excess(gate, cost);
    buffer_free(&gate->worst_name);
}
