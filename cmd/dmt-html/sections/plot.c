#include "dmt-html/sections/plot.h"

#include "text/number.h"

#include <math.h>

enum { MOST_TICKS = 5, MOST_DECIMALS = 9 };

double plot_step(double range)
{
    double step = range > 0 ? pow(10, floor(log10(range / MOST_TICKS))) : 1;

    for (unsigned i = 0; range / step > MOST_TICKS; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

static double binary_step(double range)
{
    double step = 1;

    while (range / step > MOST_TICKS)
        step *= 2;
    return step;
}

double plot_x(const struct plot *plot, double x)
{
    return plot->right > 0 ? 100 * fmax(x, 0) / plot->right : 50;
}

double plot_y(const struct plot *plot, double y)
{
    return 100 - 100 * fmin(fmax(y, 0), plot->top) / plot->top;
}

struct plot plot_open(struct buffer *out, const char *title, double right, double largest,
                      const char *cost)
{
    const double step =
        span_ends(span_of(cost), "bytes") ? binary_step(largest) : plot_step(largest);
    const int ticks = (int)fmax(ceil(largest / step), 1);
    const int decimals = (int)fmin(fmax(ceil(-log10(step)), 0), MOST_DECIMALS);
    const struct plot plot = {out, right, ticks * step};

    put_format(out, "<figure class=\"chart\"><svg role=\"group\" aria-label=\"%s\">\n", title);
    for (int i = 0; i <= ticks; i++) {
        const double y = plot_y(&plot, i * step);
        struct decimal value;

        put_format(out,
                   "<line class=\"grid\" x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
                   "<text class=\"y\" x=\"-8\" y=\"%.2f%%\" dy=\"4\">",
                   y, y, y);
        if (has_unit(cost) && decimal_from_double(&value, i * step, decimals))
            put_rounded(out, value, cost);
        else
            put_magnitude(out, i * step);
        put_string(out, "</text>\n");
    }
    return plot;
}

void plot_close(const struct plot *plot, struct span caption)
{
    put_string(plot->out, "<text x=\"50%\" y=\"100%\" dy=\"38\">");
    put_text(plot->out, caption);
    put_string(plot->out, "</text>\n</svg>\n");
}

void put_magnitude(struct buffer *out, double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t prefix = 0;

    for (; value >= 1000 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        value /= 1000;
    put_format(out, "%g%s", value, prefixes[prefix]);
}

void plot_open_tick(const struct plot *plot, double x)
{
    put_format(plot->out, "<text x=\"%.2f%%\" y=\"100%%\" dy=\"18\">", plot_x(plot, x));
}

void plot_open_line(const struct plot *plot, const char *class_name)
{
    put_format(plot->out,
               "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><path class=\"%s\" d=\"",
               class_name);
}

void plot_line_to(const struct plot *plot, double x, double y, bool is_first)
{
    put_char(plot->out, is_first ? 'M' : 'L');
    put_fixed(plot->out, plot_x(plot, x), 0, 2);
    put_char(plot->out, ' ');
    put_fixed(plot->out, plot_y(plot, y), 0, 2);
}

void plot_close_line(const struct plot *plot)
{
    put_string(plot->out, "\"/></svg>\n");
}

void plot_mark(const struct plot *plot, double x, double y, struct cell value, const char *cost)
{
    put_format(plot->out, "<circle cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"3.5\"/>", plot_x(plot, x),
               plot_y(plot, y));
    if (value.kind) {
        put_format(plot->out, "<text class=\"peak\" x=\"%.2f%%\" y=\"%.2f%%\" dy=\"-9\">",
                   fmin(plot_x(plot, x), 96), plot_y(plot, y));
        put_headline(plot->out, value, cost);
        put_string(plot->out, "</text>");
    }
}
