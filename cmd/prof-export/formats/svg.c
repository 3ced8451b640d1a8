/*
 * A flame graph in one file, outermost callers on top. Each frame is an <svg> of its own, which
 * clips its name at any width, so the picture is complete without flame.js.
 */
#include "prof-export/formats/writers.h"

#include "io/output.h"
#include "text/escape.h"
#include "text/number.h"

#include <inttypes.h>

enum { WIDTH = 1200, ROW_HEIGHT = 18, TOP = 58, BOTTOM = 8, PERCENT_DECIMALS = 4 };
enum { HUES = 12 };

/* In pixels, as in flame.js. Narrower frames wait for a zoom: browsers are slow to lay them out. */
enum { NARROWEST_FRAME = 1, NARROWEST_LABEL = 20 };

static const unsigned char style[] = {
#include "cmd/prof-export/flame.css.inc"
};

static const unsigned char script[] = {
#include "cmd/prof-export/flame.js.inc"
};

/* A name has the same colour in every picture. Those in brackets are no functions, and are grey. */
static void put_hue(struct buffer *out, struct span name)
{
    uint32_t hash = 2166136261U;

    if (span_starts(name, "(") && span_ends(name, ")")) {
        put_string(out, "grey");
        return;
    }
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (unsigned char)name.data[i]) * 16777619U;
    put_char(out, 'h');
    put_integer(out, (hash >> 8) % HUES, 0);
}

static void put_attribute(struct buffer *out, const char *before, int64_t value)
{
    put_string(out, before);
    put_integer(out, value, 0);
}

static void put_frame(struct buffer *out, const struct document *document, struct span name,
                      const struct branch *branch, int64_t start)
{
    const int64_t total = document->tree->total;
    const double share = total ? (double)branch->inclusive / (double)total : 1;

    put_string(out, "<svg class=\"");
    put_hue(out, name);
    put_string(out, share * WIDTH < NARROWEST_FRAME ? " hidden" : "");
    put_string(out, "\" x=\"");
    put_fixed(out, total ? (double)start * 100 / (double)total : 0, 0, PERCENT_DECIMALS);
    put_string(out, "%\" width=\"");
    put_fixed(out, share * 100, 0, PERCENT_DECIMALS);
    put_attribute(out, "%\" y=\"", TOP + (int64_t)branch->depth * ROW_HEIGHT);
    put_attribute(out, "\" height=\"", ROW_HEIGHT - 1);
    put_attribute(out, "\" data-start=\"", start);
    put_attribute(out, "\" data-cost=\"", branch->inclusive);
    put_string(out, "\"><title>");
    put_escaped(out, name, ESCAPE_MARKUP);
    put_char(out, '\n');
    put_amount_and_share(out, document->measure, branch->inclusive, total);
    put_string(out, ", self ");
    put_amount(out, document->measure, branch->self);
    put_string(out, "</title><rect width=\"100%\" height=\"100%\"/><text x=\"4\" y=\"13\">");
    if (share * WIDTH >= NARROWEST_LABEL)
        put_escaped(out, name, ESCAPE_MARKUP);
    put_string(out, "</text></svg>\n");
}

static void put_frames(struct buffer *out, const struct document *document)
{
    const struct tree *tree = document->tree;
    int64_t *starts = ecalloc((size_t)tree->height + 1, sizeof *starts); /* of the next, by depth */

    put_frame(out, document, SPAN("(all)"), &(struct branch){.inclusive = tree->total}, 0);
    for (size_t i = 0; i < tree->count; i++) {
        struct branch branch = tree->branches[i];
        const int64_t start = starts[branch.depth];

        starts[branch.depth] += branch.inclusive;
        starts[++branch.depth] = start;
        put_frame(out, document, tree->frames->items[branch.frame], &branch, start);
    }
    free(starts);
}

static void put_heading(struct buffer *out, const struct document *document)
{
    put_string(out, "<text id=\"heading\" x=\"8\" y=\"22\">");
    put_escaped(out, span_of(document->title), ESCAPE_MARKUP);
    put_string(out, "</text>\n<text id=\"status\" x=\"8\" y=\"46\">total ");
    put_amount(out, document->measure, document->tree->total);
    put_format(out, " %s</text>\n", document->measure.name);
}

static void put_verbatim(struct buffer *out, const char *element, const unsigned char *text,
                         size_t size)
{
    put_format(out, "<%s><![CDATA[\n", element);
    put_bytes(out, text, size);
    put_format(out, "]]></%s>\n", element);
}

void write_svg(const struct document *document)
{
    struct buffer *out = output();

    put_format(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%" PRId64 "\">\n"
               "<title>",
               WIDTH, TOP + ((int64_t)document->tree->height + 1) * ROW_HEIGHT + BOTTOM);
    put_escaped(out, span_of(document->title), ESCAPE_MARKUP);
    put_string(out, "</title>\n");
    put_verbatim(out, "style", style, sizeof style);
    put_string(out, "<rect id=\"paper\" width=\"100%\" height=\"100%\"/>\n");
    put_heading(out, document);
    put_string(out, "<g id=\"frames\">\n");
    put_frames(out, document);
    put_string(out, "</g>\n");
    put_verbatim(out, "script", script, sizeof script);
    put_string(out, "</svg>\n");
}
