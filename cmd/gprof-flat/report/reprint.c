/* A printed report in GNU's layout again. Its name index is left out: that needs mangled names. */
#include "gprof-flat/printed/model.h"

#include "io/output.h"
#include "text/demangle.h"

#include <math.h>

static double value_of(struct decimal figure)
{
    return is_known(figure) ? decimal_to_double(figure) : -NAN;
}

static double per_call_value(const struct printed_report *listing, struct decimal figure)
{
    if (is_known(figure) && !decimal_shift(&figure, -listing->per_call_exponent))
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

static void put_flat_profile(struct buffer *out, const struct printed_report *listing,
                             bool demangles)
{
    put_string(out, FLAT_TITLE);
    if (is_known(listing->sample_period))
        put_format(out, "Each sample counts as %g %s.\n", value_of(listing->sample_period),
                   listing->dimension.data);
    put_flat_heading(out, listing->dimension.data,
                     listing->per_call_unit[0] ? listing->per_call_unit : "??");
    for (size_t i = 0; i < listing->row_count; i++) {
        const struct flat_figures *row = &listing->rows[i].figures;

        put_flat_figures(out, &(struct flat_line){value_of(row->percent), value_of(row->cumulative),
                                                  value_of(row->self), row->calls,
                                                  per_call_value(listing, row->self_per_call),
                                                  per_call_value(listing, row->total_per_call)});
        end_line(out, listing->rows[i].label, demangles);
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

static void put_lines(struct buffer *out, const struct printed_report *listing, size_t first,
                      size_t count, bool demangles)
{
    for (size_t i = first; i < first + count; i++)
        put_row(out, &listing->functions[listing->lines[i].function], &listing->lines[i].figures,
                demangles);
}

static void put_call_graph(struct buffer *out, const struct printed_report *listing, bool demangles)
{
    put_string(out, GRAPH_TITLE);
    if (listing->granularity.size) {
        put_string(out, "granularity: ");
        put_terminal_safe(out, listing->granularity);
        put_string(out, "\n\n");
    }
    put_string(out, GRAPH_HEADING);
    for (size_t i = 0; i < listing->entry_count; i++) {
        const struct graph_entry *entry = &listing->entries[i];

        if (entry->is_spontaneous)
            put_string(out, SPONTANEOUS);
        put_lines(out, listing, entry->first_line, entry->caller_count, demangles);
        put_row(out, &listing->functions[entry->function], &entry->figures, demangles);
        put_lines(out, listing, entry->first_line + entry->caller_count, entry->callee_count,
                  demangles);
        put_string(out, RULE);
    }
    put_string(out, PAGE_BREAK);
}

void listing_report(const struct printed_report *listing, const struct gprof_request *request)
{
    const unsigned parts = request_parts(
        request, (listing->has_flat ? PART_FLAT : 0U) | (listing->has_graph ? PART_GRAPH : 0U),
        listing->in->source);
    struct buffer *out = output();

    if (parts & PART_FLAT)
        put_flat_profile(out, listing, request->names->demangles);
    if (parts == (PART_FLAT | PART_GRAPH))
        put_string(out, PAGE_BREAK);
    if (parts & PART_GRAPH)
        put_call_graph(out, listing, request->names->demangles);
}
