/* A flame graph in one file: a still picture, which svg.js replaces with one that zooms. */
#include "prof-export/writers.h"

#include "io/output.h"
#include "prof-export/places.h"
#include "prof-export/svg_still.h"
#include "text/escape.h"

enum { TOP = 58, BOTTOM = 8 };

/* With the still picture, the file stays under 5 MB. */
enum { MOST_GRAPH_BYTES = 3600000 };

static const unsigned char style[] = {
#include "cmd/prof-export/svg.css.inc"
};
static const unsigned char script[] = {
#include "cmd/prof-export/svg.js.inc"
};

static void put_heading(struct buffer *out, const struct document *document)
{
    put_string(out, "<text id=\"heading\" x=\"8\" y=\"22\">");
    put_escaped(out, span_of(document->title), ESCAPE_MARKUP);
    put_string(out, "</text>\n<text id=\"total\" x=\"8\" y=\"46\">total ");
    put_amount(out, document->measure, document->tree->total);
    put_char(out, ' ');
    put_escaped(out, span_of(document->measure.name), ESCAPE_MARKUP);
    if (document->tree->old) {
        put_string(out, ", was ");
        put_amount(out, document->measure, document->tree->old_total);
    }
    put_string(out, "</text>\n");
}

/* The root element needs the still picture's height, so that is drawn first. */
static void put_head_and_still(struct buffer *out, const struct document *document,
                               const struct flame *flame, const struct flame_names *names)
{
    struct buffer still = {0};
    const int bottom =
        put_still_flame(&still, flame, names, flame->bottom_up ? BOTTOM_UP : TOP_DOWN, TOP);

    put_format(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
               "data-place=\"%s\">\n<title>",
               STILL_WIDTH, bottom + BOTTOM, flame->bottom_up ? "up" : "");
    put_escaped(out, span_of(document->title), ESCAPE_MARKUP);
    put_string(out, "</title>\n<style><![CDATA[\n");
    put_flame_style(out);
    put_bytes(out, style, sizeof style);
    /* Where scripts run, the still picture is never laid out. */
    put_string(out, "]]></style>\n<g id=\"still\">"
                    "<script>document.currentScript.parentNode.style.display = 'none'</script>\n"
                    "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    put_heading(out, document);
    put_span(out, buffer_span(&still));
    put_string(out, "</g>\n");
    buffer_free(&still);
}

void write_svg(const struct document *document)
{
    struct flame flame = {document->tree, document->bottom_up, document->measure, document->folding,
                          .most_bytes = document->folds_to_fit ? MOST_GRAPH_BYTES : SIZE_MAX / 2};
    struct flame_total *totals = list_estimate_totals(document->profile, &flame.total_count);
    struct flame_names names = {describe_by_places, .context = document->places};
    struct buffer *out = output();

    flame.totals = totals;
    put_head_and_still(out, document, &flame, &names);
    put_string(out, "<metadata id=\"graph\"><![CDATA[");
    put_flame_graph(out, &names, &flame);
    put_string(out, "]]></metadata>\n<metadata id=\"names\"><![CDATA[");
    put_flame_names(out, &names);
    put_string(out, "]]></metadata>\n<script><![CDATA[\n");
    put_flame_script(out);
    put_bytes(out, script, sizeof script);
    put_string(out, "]]></script>\n</svg>\n");
    flame_names_free(&names);
    free(totals);
}
