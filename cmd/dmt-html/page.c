#include "dmt-html/page.h"

#include "dmt-html/outline.h"

#include "base/diag.h"
#include "draw/flame.h"

static const unsigned char style[] = {
#include "cmd/dmt-html/web/page.css.inc"
};

static const unsigned char script[] = {
#include "cmd/dmt-html/web/lists.js.inc"

#include "cmd/dmt-html/web/page.js.inc"
};

/* Without folders, unless only those tell the two sides of a comparison apart. */
static void put_source(struct buffer *out, struct span source)
{
    const char *arrow = span_find(source, ARROW);
    const struct span first = arrow ? base_name(span_between(source.data, arrow)) : SPAN("");
    const struct span last =
        base_name(arrow ? span_between(arrow + strlen(ARROW), span_end(source)) : source);

    if (arrow && !span_equal(first, last)) {
        put_text(out, first);
        put_string(out, ARROW);
    }
    put_text(out, span_equal(first, last) ? source : last);
}

static void put_name(struct buffer *out, const struct chapter *chapter)
{
    if (chapter->benchmark.size)
        put_text(out, without_package(chapter->benchmark));
    else if (span_is(chapter->source, "-"))
        put_string(out, chapter_description(chapter));
    else
        put_source(out, chapter->source);
}

static void put_title(struct buffer *out, const struct chapters *chapters, const char *title)
{
    if (title)
        put_text(out, span_of(title));
    else if (chapters->count == 1)
        put_name(out, &chapters->items[0]);
    else
        put_format(out, "%zu profiles", chapters->count);
}

/* The policy makes sure that opening the page tells nobody. */
static void put_head(struct buffer *out, const struct chapters *chapters, const char *title)
{
    put_string(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta name=\"generator\" content=\"dmt-html " PROFPIPE_VERSION "\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                    "<link rel=\"icon\" href=\"data:,\">\n<title>");
    put_title(out, chapters, title);
    put_string(out, "</title>\n<style>\n");
    put_flame_style(out);
    put_bytes(out, style, sizeof style);
    put_string(out, "</style>\n</head>\n<body>\n");
}

static void put_anchor(struct buffer *out, const struct chapter *chapter,
                       const struct page_section *section)
{
    put_format(out, "%s%s", chapter->prefix, section->anchor);
    if (section->repeat)
        put_format(out, "-%zu", section->repeat + 1);
}

static void put_section_link(struct buffer *out, const struct chapter *chapter,
                             const struct page_section *section)
{
    put_string(out, "<a href=\"#");
    put_anchor(out, chapter, section);
    put_format(out, "\">%s</a>", section->title);
}

static void put_contents(struct buffer *out, const struct chapters *chapters,
                         const struct outline *outlines)
{
    put_string(out, "<nav id=\"contents\" aria-label=\"Contents\">\n");
    for (size_t i = 0; i < chapters->count; i++) {
        const struct chapter *chapter = &chapters->items[i];

        put_format(out, "<a class=\"chapter\" href=\"#%soverview\">", chapter->prefix);
        if (chapters->count > 1)
            put_name(out, chapter);
        else
            put_string(out, "Overview");
        put_string(out, "</a>\n");
        for (size_t j = 0; j < outlines[i].count; j++) {
            put_section_link(out, chapter, &outlines[i].sections[j]);
            put_char(out, '\n');
        }
    }
    put_string(out, "</nav>\n");
}

static void put_subtitle(struct buffer *out, const char *prompt, struct span text)
{
    if (text.size) {
        put_format(out, "<p class=\"command\">%s", prompt);
        put_text(out, text);
        put_string(out, "</p>\n");
    }
}

static void put_heading(struct buffer *out, const struct chapter *chapter, const char *title)
{
    const struct span command = chapter_meta(chapter, "cmd");
    const bool has_path = !span_is(chapter->source, "-") && (title || chapter->benchmark.size ||
                                                             span_find_byte(chapter->source, '/'));

    put_format(out, "<header id=\"%soverview\">\n<p class=\"kind\">%s</p>\n<h1>", chapter->prefix,
               chapter_description(chapter));
    if (title)
        put_text(out, span_of(title));
    else
        put_name(out, chapter);
    put_string(out, "</h1>\n");
    put_subtitle(out, "", chapter->benchmark);
    put_subtitle(out, "", has_path ? chapter->source : SPAN(""));
    put_subtitle(out, "$ ", command);
    put_overview(out, chapter);
    put_string(out, "</header>\n");
}

static void put_snapshot(struct buffer *out, const struct slice *slice)
{
    const struct cell number =
        table_cell(slice->table, slice->rows[0], table_column(slice->table, "snapshot"));

    if (number.kind) {
        put_string(out, " <small>at snapshot ");
        put_cell(out, &number, ESCAPE_MARKUP);
        put_string(out, "</small>");
    }
}

static void put_section(struct buffer *out, const struct chapter *chapter,
                        const struct page_section *section)
{
    const struct slice *slice = section->slice;

    put_string(out, "<section id=\"");
    put_anchor(out, chapter, section);
    put_string(out, "\">\n<h2>");
    put_section_link(out, chapter, section);
    if (slice && slice->count && (slice->kind == TABLE_FUNCTIONS || slice->kind == TABLE_STACKS))
        put_snapshot(out, slice);
    if (slice && slice->table->compared) {
        put_string(out, " <small>");
        put_text(out, span_of(slice->table->compared));
        put_string(out, "</small>");
    }
    put_string(out, "</h2>\n");
    if (section->explanation)
        put_format(out, "<p class=\"note\">%s</p>\n", section->explanation);
    section->write(out, chapter, slice);
    put_string(out, "</section>\n");
}

void put_page(struct buffer *out, const struct chapters *chapters, const char *title)
{
    struct outline *outlines = ecalloc(chapters->count, sizeof *outlines);

    for (size_t i = 0; i < chapters->count; i++)
        outline_chapter(&outlines[i], &chapters->items[i]);
    put_head(out, chapters, title);
    put_contents(out, chapters, outlines);
    put_string(out, "<main>\n");
    if (diag_status() == STATUS_FAILED)
        put_string(
            out, "<p class=\"alert\">The input was faulty, so this page may be incomplete.</p>\n");
    for (size_t i = 0; i < chapters->count; i++) {
        put_heading(out, &chapters->items[i], chapters->count == 1 ? title : NULL);
        for (size_t j = 0; j < outlines[i].count; j++)
            put_section(out, &chapters->items[i], &outlines[i].sections[j]);
        free(outlines[i].sections);
    }
    put_string(out, "</main>\n<script>\n");
    put_flame_script(out);
    put_bytes(out, script, sizeof script);
    put_string(out, "</script>\n</body>\n</html>\n");
    free(outlines);
}
