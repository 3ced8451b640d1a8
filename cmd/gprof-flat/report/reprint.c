/* A printed report in GNU's layout again. Its name index is left out: that needs mangled names. */
#include "gprof-flat/printed/model.h"

#include "io/output.h"
#include "text/demangle.h"

#include <math.h>

static double value_of(struct decimal figure)
{
    return is_known(figure) ? decimal_to_double(figure) : -NAN;
}

static double per_call_value(const struct printed_report *report, struct decimal figure)
{
    if (is_known(figure) && !decimal_shift(&figure, -report->per_call_exponent))
        figure = NO_FIGURE;
    return value_of(figure);
}

static void end_line(struct buffer *out, struct row_label label, bool demangles)
{
    struct buffer name = {0};

    if (demangles) {
        put_demangled(&name, label.name);
        label.name = buffer_span(&name);
    }
    put_label(out, &label);
    put_char(out, '\n');
    buffer_free(&name);
}

static void put_flat_profile(struct buffer *out, const struct printed_report *report,
                             bool demangles)
{
    put_string(out, FLAT_TITLE);
    if (is_known(report->sample_period))
        put_format(out, "Each sample counts as %g %s.\n", value_of(report->sample_period),
                   report->dimension.data);
    put_flat_heading(out, report->dimension.data,
                     report->per_call_unit[0] ? report->per_call_unit : "??");
    for (size_t i = 0; i < report->row_count; i++) {
        const struct flat_figures *row = &report->rows[i].figures;

        put_flat_figures(out, &(struct flat_line){value_of(row->percent), value_of(row->cumulative),
                                                  value_of(row->self), row->calls,
                                                  per_call_value(report, row->self_per_call),
                                                  per_call_value(report, row->total_per_call)});
        end_line(out, report->rows[i].label, demangles);
    }
}

static void put_row(struct buffer *out, const struct printed_function *function,
                    const struct graph_figures *figures, bool demangles)
{
    struct row_label label = function->label;

    put_graph_figures(out,
                      &(struct graph_line){figures->kind, label.index, value_of(figures->percent),
                                           value_of(figures->self), value_of(figures->children),
                                           figures->calls, figures->more_calls});
    if (function->is_cycle)
        label.cycle = 0;
    end_line(out, label, demangles);
}

static void put_lines(struct buffer *out, const struct printed_report *report, size_t first,
                      size_t count, bool demangles)
{
    for (size_t i = first; i < first + count; i++)
        put_row(out, &report->functions[report->lines[i].function], &report->lines[i].figures,
                demangles);
}

static void put_call_graph(struct buffer *out, const struct printed_report *report, bool demangles)
{
    put_string(out, GRAPH_TITLE);
    if (report->granularity.size) {
        put_string(out, "granularity: ");
        put_terminal_safe(out, report->granularity);
        put_string(out, "\n\n");
    }
    put_string(out, GRAPH_HEADING);
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct graph_entry *entry = &report->entries[i];

        if (entry->is_spontaneous)
            put_string(out, SPONTANEOUS);
        put_lines(out, report, entry->first_line, entry->caller_count, demangles);
        put_row(out, &report->functions[entry->function], &entry->figures, demangles);
        put_lines(out, report, entry->first_line + entry->caller_count, entry->callee_count,
                  demangles);
        put_string(out, RULE);
    }
    put_string(out, PAGE_BREAK);
}

void reprint(const struct printed_report *report, const struct gprof_request *request)
{
    const unsigned parts = request_parts(
        request, (report->has_flat ? PART_FLAT : 0U) | (report->has_graph ? PART_GRAPH : 0U),
        report->in->source);
    struct buffer *out = output();

    if (parts & PART_FLAT)
        put_flat_profile(out, report, request->names->demangles);
    if (parts == (PART_FLAT | PART_GRAPH))
        put_string(out, PAGE_BREAK);
    if (parts & PART_GRAPH)
        put_call_graph(out, report, request->names->demangles);
}
