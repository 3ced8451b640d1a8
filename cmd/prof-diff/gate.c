#include "prof-diff/gate.h"

#include "base/diag.h"
#include "text/number.h"

#include <inttypes.h>

enum { LONGEST_NAME = 500 };

const struct limit *gate_broken_limit(const struct gate *gate, const struct change *change)
{
    const struct decimal delta = change->delta.number;

    if (decimal_compare(delta, gate->min_delta) < 0)
        return NULL;
    for (const struct limit *limit = gate->limits; limit < gate->limits + gate->limit_count;
         limit++)
        if (limit->is_percent ? exceeds_percent(delta, change->old.number, limit->amount)
                              : decimal_compare(delta, limit->amount) > 0)
            return limit;
    return NULL;
}

static void set_name(struct buffer *name, const struct cell *labels, size_t count)
{
    name->size = 0;
    for (size_t i = 0; i < count; i++) {
        put_string(name, i ? " / " : "");
        put_cell(name, &labels[i], ESCAPE_TERMINAL);
    }
}

void gate_test(struct gate *gate, const struct change *change, const struct cell *labels,
               size_t label_count)
{
    if (change->delta.kind == CELL_EMPTY) {
        if (!gate->unknown++)
            set_name(&gate->unknown_name, labels, label_count);
    } else if (gate_broken_limit(gate, change) &&
               (!gate->exceeding++ ||
                decimal_compare(change->delta.number, gate->worst.delta.number) > 0)) {
        gate->worst = *change;
        set_name(&gate->worst_name, labels, label_count);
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
    put_format(&line, ", above the limit of %s", gate_broken_limit(gate, &gate->worst)->text);
    if (gate->exceeding > 1)
        put_format(&line, "; so did %" PRIu64 " more", gate->exceeding - 1);
    diag_gate("%s", buffer_string(&line));
    buffer_free(&line);
}

void gate_conclude(struct gate *gate, const char *cost)
{
    if (gate->unknown && gate->is_for_each && !gate->exceeding)
        diag_error("the gate cannot test %" PRIu64
                   " %s whose %s is unknown, such as %.*s; leave such "
                   "rows out with --exclude",
                   gate->unknown, gate->unknown == 1 ? "row" : "rows", cost,
                   SPAN_QUOTE(buffer_span(&gate->unknown_name)));
    else if (gate->unknown)
        diag_warning(NULL, "the gate passed over %" PRIu64 " %s whose %s is unknown", gate->unknown,
                     gate->unknown == 1 ? "row" : "rows", cost);
    if (gate->exceeding)
        report_excess(gate, cost);
    buffer_free(&gate->worst_name);
    buffer_free(&gate->unknown_name);
}
