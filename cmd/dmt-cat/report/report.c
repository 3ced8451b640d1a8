#include "dmt-cat/report/report.h"

#include "dmt-cat/report/columns.h"
#include "io/output.h"

struct whole_profile_sink {
    struct trace_sink sink;
    const struct trace *profile;
    void (*present)(const struct trace *profile);
};

static void put_exclusive_section(const struct trace_report *report)
{
    const struct trace *profile = report->profile;
    struct buffer *out = report->out;
    int64_t sum = 0;

    put_section_start(out);
    put_string(out, "Total cycles: ");
    put_figure(out, profile->total, 0);
    put_string(out, "\n\nExclusive elapsed times for each method, not including time spent in\n"
                    "children, sorted by exclusive time.\n\n"
                    "    Usecs  self %  sum %  Method\n");
    for (size_t i = 0; i < profile->method_count && report->by_self[i]->cost->self > 0; i++) {
        const struct report_entry *entry = report->by_self[i];

        sum += entry->cost->self;
        put_figure(out, entry->cost->self, 9);
        put_string(out, "  ");
        put_share(out, entry->cost->self, profile->total, 6, 2);
        put_char(out, ' ');
        put_share(out, sum, profile->total, 6, 2);
        put_string(out, "  ");
        put_index(out, entry, 0);
        put_char(out, ' ');
        put_span(out, entry->label);
        put_char(out, '\n');
    }
}

void put_report(struct buffer *out, const struct trace *profile)
{
    struct trace_report report;

    trace_report_open(&report, profile, out);
    put_exclusive_section(&report);
    put_inclusive_section(&report);
    /* Only the dmtracedump that had filters printed threads. */
    if (profile->filter_count || (profile->is_printed && profile->thread_ids.count))
        put_thread_section(&report);
    put_group_sections(&report);
    trace_report_close(&report);
}

static void close_whole(struct trace_sink *sink)
{
    const struct whole_profile_sink *whole = (struct whole_profile_sink *)sink;

    if (!whole->profile->is_void)
        whole->present(whole->profile);
    free(sink);
}

struct trace_sink *whole_profile_sink(struct trace *profile, void (*present)(const struct trace *))
{
    struct whole_profile_sink *whole = emalloc(sizeof *whole);

    *whole =
        (struct whole_profile_sink){{.close = close_whole, .needs_arcs = true}, profile, present};
    return &whole->sink;
}

static void present_report(const struct trace *profile)
{
    if (profile->is_printed && profile->request->threads)
        input_error_at(profile->in, 0, METHODS_LACK_THREADS);
    else
        put_report(output(), profile);
}

struct trace_sink *report_sink(struct trace *profile)
{
    return whole_profile_sink(profile, present_report);
}
