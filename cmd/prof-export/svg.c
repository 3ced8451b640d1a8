/* A flame graph in one file: a still picture, which svg.js replaces with one that zooms. */
#include "prof-export/writers.h"

#include "draw/flame.h"
#include "io/output.h"
#include "text/escape.h"

enum { TOP = 58, BOTTOM = 8 };

static const unsigned char style[] = {
#include "cmd/prof-export/svg.css.inc"
};
static const unsigned char script[] = {
#include "cmd/prof-export/svg.js.inc"
};

static void put_still(struct buffer *out, const struct document *document,
                      const struct flame *flame)
{
    put_string(out, "<g id=\"still\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
                    "<text id=\"heading\" x=\"8\" y=\"22\">");
    put_escaped(out, span_of(document->title), ESCAPE_MARKUP);
    put_string(out, "</text>\n<text id=\"total\" x=\"8\" y=\"46\">total ");
    put_amount(out, document->measure, document->tree->total);
    put_format(out, " %s</text>\n", document->measure.name);
    put_flame_still(out, flame, TOP);
    put_string(out, "</g>\n");
}

void write_svg(const struct document *document)
{
    const struct flame flame = {document->tree, .measure = document->measure};
    struct buffer *out = output();

    put_format(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\">\n<title>",
               FLAME_STILL_WIDTH, TOP + flame_still_height(&flame) + BOTTOM);
    put_escaped(out, span_of(document->title), ESCAPE_MARKUP);
    put_string(out, "</title>\n<style><![CDATA[\n");
    put_flame_style(out);
    put_bytes(out, style, sizeof style);
    put_string(out, "]]></style>\n");
    put_still(out, document, &flame);
    put_string(out, "<metadata id=\"data\"><![CDATA[");
    put_flame_data(out, &flame);
    put_string(out, "]]></metadata>\n<script><![CDATA[\n");
    put_flame_script(out);
    put_bytes(out, script, sizeof script);
    put_string(out, "]]></script>\n</svg>\n");
}
