/*
 * The axes and the line of a chart, as SVG. Places are percentages, so that the chart takes any
 * width while its labels keep their size.
 */
#ifndef DMT_HTML_SECTIONS_PLOT_H
#define DMT_HTML_SECTIONS_PLOT_H

#include "dmt-html/sections/markup.h"

/* Both axes start at 0. */
struct plot {
    struct buffer *out;
    double right, top; /* their greatest values */
};

/* Opens the figure, and draws a vertical axis that has room for `largest` of this cost. */
struct plot plot_open(struct buffer *out, const char *title, double right, double largest,
                      const char *cost);

/* Writes the caption of the horizontal axis, and closes the picture but not the figure. */
void plot_close(const struct plot *plot, struct span caption);

double plot_x(const struct plot *plot, double x);
double plot_y(const struct plot *plot, double y);

/* Opens a <text> below the horizontal axis. */
void plot_open_tick(const struct plot *plot, double x);

/* A line is opened, given its points from left to right, and closed. */
void plot_open_line(const struct plot *plot, const char *class_name);
void plot_line_to(const struct plot *plot, double x, double y, bool is_first);
void plot_close_line(const struct plot *plot);

/* A dot, with a headline above it unless `value` is empty. */
void plot_mark(const struct plot *plot, double x, double y, struct cell value, const char *cost);

/* For a tick: "2.5M". */
void put_magnitude(struct buffer *out, double value);

/* 1, 2 or 5 times a power of ten, which gives a range a few ticks. */
double plot_step(double range);

#endif
