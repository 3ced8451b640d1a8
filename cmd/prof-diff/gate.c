#include "prof-diff/gate.h"

#include "base/diag.h"
#include "text/number.h"

#include <inttypes.h>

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

bool gate_is_broken_by(const struct gate *gate, const struct change *part,
                       const struct change *total)
{
    struct decimal sum = cell_number(&total->old);
    struct change alone;

    return !decimal_add(&sum, part->delta.number) ||
           !change_between(&alone, total->old, cell_decimal(sum)) ||
           gate_broken_limit(gate, &alone);
}

bool gate_test(struct gate *gate, const struct change *change, const struct cell *labels,
               size_t label_count)
{
    if (change->delta.kind == CELL_EMPTY) {
        if (!gate->unknown++)
            put_labels(&gate->unknown_name, labels, label_count);
        return false;
    }
    if (!gate_broken_limit(gate, change))
        return false;
    if (!gate->exceeding++ || decimal_compare(change->delta.number, gate->worst.delta.number) > 0) {
        gate->worst = *change;
        gate->worst_name.size = 0;
        put_labels(&gate->worst_name, labels, label_count);
    }
    return true;
}

void gate_object(struct gate *gate, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!gate->objection.size)
        put_vformat(&gate->objection, format, arguments);
    va_end(arguments);
}

const char *gate_mark(const struct gate *gate, const struct change *row, const struct change *total)
{
    if (!gate->exceeding || row->delta.kind == CELL_EMPTY)
        return NULL;
    if (gate->is_for_each)
        return gate_broken_limit(gate, row) ? ABOVE_LIMIT : NULL;
    return gate_is_broken_by(gate, row, total)
               ? "enough by itself to take the total above the limit"
               : NULL;
}

static void put_excess(struct buffer *out, const struct gate *gate, const char *cost)
{
    put_string(out, gate->is_of_runs ? "median " : "");
    put_format(out, gate->is_for_each ? "%s" : "total %s", cost);
    put_string(out, gate->worst_name.size ? " of " : "");
    put_span(out, buffer_span(&gate->worst_name));
    put_string(out, " grew from ");
    put_grouped_decimal(out, gate->worst.old.number, 0);
    put_string(out, " to ");
    put_grouped_decimal(out, gate->worst.new.number, 0);
    put_string(out, ", ");
    put_change(out, &gate->worst);
    put_format(out, ", above the limit of %s", gate_broken_limit(gate, &gate->worst)->text);
    if (gate->exceeding > 1)
        put_format(out, "; so did %" PRIu64 " more", gate->exceeding - 1);
}

static void put_limits(struct buffer *out, const struct gate *gate, const char *cost)
{
    put_format(out, gate->is_for_each ? "no row's %s grew " : "total %s did not grow ", cost);
    put_string(out, gate->is_of_runs ? "significantly and " : "");
    for (size_t i = 0; i < gate->limit_count; i++)
        put_format(out, "%s%s", i ? " or " : "by more than ", gate->limits[i].text);
    if (gate->min_delta.units) {
        put_string(out, ", and by at least ");
        put_grouped_decimal(out, gate->min_delta, 0);
    }
}

/* Returns whether there is one. Unknown rows no longer matter once another has failed. */
static bool put_objection(struct buffer *out, const struct gate *gate, const char *cost)
{
    const size_t size = out->size;

    if (gate->objection.size)
        put_span(out, buffer_span(&gate->objection));
    else if (gate->unknown && gate->is_for_each && !gate->exceeding)
        put_format(out,
                   "the gate cannot test %" PRIu64
                   " %s whose %s is unknown, such as %.*s; leave such rows out with --exclude",
                   gate->unknown, gate->unknown == 1 ? "row" : "rows", cost,
                   SPAN_QUOTE(buffer_span(&gate->unknown_name)));
    return out->size > size;
}

enum gate_outcome gate_verdict(const struct gate *gate, const char *cost, struct buffer *out)
{
    if (put_objection(out, gate, cost))
        return GATE_UNDECIDED;
    if (gate->exceeding) {
        put_excess(out, gate, cost);
        return GATE_FAILED;
    }
    if (diag_status() == STATUS_FAILED) {
        put_string(out, "not all of the input could be used");
        return GATE_UNDECIDED;
    }
    put_limits(out, gate, cost);
    return GATE_PASSED;
}

void gate_conclude(struct gate *gate, const char *cost)
{
    struct buffer line = {0};

    if (put_objection(&line, gate, cost))
        diag_error("%s", buffer_string(&line));
    else if (gate->unknown)
        diag_warning(NULL, "the gate passed over %" PRIu64 " %s whose %s is unknown", gate->unknown,
                     gate->unknown == 1 ? "row" : "rows", cost);
    if (gate->exceeding) {
        line.size = 0;
        put_excess(&line, gate, cost);
        diag_gate("%s", buffer_string(&line));
    }
    buffer_free(&line);
    buffer_free(&gate->worst_name);
    buffer_free(&gate->unknown_name);
    buffer_free(&gate->objection);
}
