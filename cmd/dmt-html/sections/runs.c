/* Costs over a series of runs, with a mark at each lasting step. */
#include "dmt-html/sections/plot.h"
#include "dmt-html/sections/sections.h"

#include <math.h>

enum { MOST_TICKS = 4, LONGEST_TICK = 14, MOST_TOOLTIPS = 1000 };

/* The total has the page's own colour. */
static size_t colour_of(const struct run_chart *chart, size_t line)
{
    return span_is(chart->lines.items[line], ALL_NAME) ? MOST_RUN_LINES + 1 : line;
}

/* The ends of their names, which is where runs differ. */
static void put_ticks(const struct plot *plot, const struct run_chart *chart)
{
    const size_t stride = (chart->run_count + MOST_TICKS - 1) / MOST_TICKS;

    for (size_t run = 0; run < chart->run_count; run += stride) {
        const struct span name = base_name(chart->runs[run]);
        size_t cut = name.size > LONGEST_TICK ? name.size - LONGEST_TICK : 0;

        while (cut && (name.data[cut] & 0xc0) == 0x80)
            cut--;
        plot_open_tick(plot, (double)run);
        put_string(plot->out, cut ? "\xe2\x80\xa6" : "");
        put_text(plot->out, span_drop(name, cut));
        put_string(plot->out, "</text>\n");
    }
}

static void put_line(const struct plot *plot, const struct run_chart *chart, size_t line)
{
    const struct cell *costs = chart->costs[line];

    put_format(plot->out, "<g class=\"series%zu\">", colour_of(chart, line));
    plot_open_line(plot, "");
    for (size_t run = 0; run < chart->run_count; run++)
        if (costs[run].kind)
            plot_line_to(plot, (double)run, number_at(&costs[run], 0),
                         !run || !costs[run - 1].kind);
    plot_close_line(plot);
    for (const struct pair *step = chart->steps.items;
         step < chart->steps.items + chart->steps.count; step++) {
        if (step->first != line)
            continue;
        put_format(plot->out, "<line class=\"step\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>",
                   plot_x(plot, step->second), plot_x(plot, step->second));
        plot_mark(plot, step->second, number_at(&costs[step->second], 0), cell_empty(), "");
    }
    put_string(plot->out, "</g>\n");
}

static void put_tooltip(struct page_writer *page, const struct plot *plot, size_t run)
{
    const struct run_chart *chart = &page->chapter->runs;
    const double left = plot_x(plot, (double)run - 0.5),
                 right = fmin(plot_x(plot, (double)run + 0.5), 100);

    put_format(page->out,
               "<rect class=\"reach\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"><title>", left,
               right - left);
    put_text(page->out, chart->runs[run]);
    for (size_t line = 0; line < chart->lines.count; line++) {
        put_string(page->out, "&#10;");
        put_brief_name(page, chart->lines.items[line]);
        put_string(page->out, ": ");
        put_value(page->out, chart->costs[line][run]);
    }
    put_string(page->out, "</title></rect>\n");
}

void put_run_chart(struct page_writer *page, const struct slice *slice)
{
    const struct run_chart *chart = &page->chapter->runs;
    struct buffer caption = {0};
    double largest = 0;

    (void)slice;
    for (size_t line = 0; line < chart->lines.count; line++)
        for (size_t run = 0; run < chart->run_count; run++)
            largest = fmax(largest, number_at(&chart->costs[line][run], 0));

    const struct plot plot =
        plot_open(page->out, "Cost by run", (double)chart->run_count - 1, largest, chart->cost);

    put_ticks(&plot, chart);
    for (size_t line = 0; line < chart->lines.count; line++)
        put_line(&plot, chart, line);
    for (size_t run = 0; run < chart->run_count && chart->run_count <= MOST_TOOLTIPS; run++)
        put_tooltip(page, &plot, run);
    if (*chart->cost)
        put_format(&caption, "%s in %zu runs", chart->cost, chart->run_count);
    else
        put_string(&caption, "the runs that have a step, in order of their names");
    plot_close(&plot, buffer_span(&caption));
    put_string(page->out, "<ul class=\"legend\">\n");
    for (size_t line = 0; line < chart->lines.count; line++) {
        put_format(page->out, "<li class=\"series%zu\">", colour_of(chart, line));
        put_titled_name(page, chart->lines.items[line]);
        put_char(page->out, '\n');
    }
    put_string(page->out, "</ul>\n</figure>\n");
    if (page->scope->index.count && page->chapter->labels.count == 1)
        put_string(page->out, "<p class=\"note\">The profile below is the sum of all runs.</p>\n");
    buffer_free(&caption);
}
