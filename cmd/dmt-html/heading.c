#include "dmt-html/heading.h"

#include "base/diag.h"
#include "dmt-html/contents.h"
#include "text/lex.h"
#include "text/shorten.h"

/* The options that decide which costs are counted, or whose they are. */
#define SELECTING_OPTIONS "match exclude where thread time own hide focus snapshot member normalize"

enum { MOST_LOSSES = 10 };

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

void put_chapter_name(struct buffer *out, const struct chapter *chapter)
{
    if (chapter->benchmark.size)
        put_text(out, without_package(chapter->benchmark));
    else if (span_is(chapter->source, "-"))
        put_string(out, chapter_description(chapter));
    else
        put_source(out, chapter->source);
}

void put_page_title(struct buffer *out, const struct book *book, const char *title)
{
    if (title)
        put_text(out, span_of(title));
    else if (book->count == 1 || book->chapters[0]->runs.run_count)
        put_chapter_name(out, book->chapters[0]);
    else
        put_format(out, "%zu profiles", book->count);
}

static void put_subtitle(struct buffer *out, const char *prompt, struct span text)
{
    if (text.size) {
        put_format(out, "<p class=\"command\">%s", prompt);
        put_text(out, text);
        put_string(out, "</p>\n");
    }
}

static void put_filters(struct buffer *out, const struct command *command)
{
    size_t count = 0;

    for (const struct argument *argument = command->arguments;
         argument < command->arguments + command->argument_count; argument++) {
        const char *name = argument->option ? argument->option->name : NULL;

        if (!name || !is_one_of(span_of(name), SELECTING_OPTIONS))
            continue;
        put_format(out, "%s <code>--%s ", count++ ? "" : "<p class=\"filters\">Made with", name);
        put_text(out, span_of(argument->value ? argument->value : ""));
        put_string(out, "</code>");
    }
    put_string(out, count ? "</p>\n" : "");
}

void put_chapter_heading(struct page_writer *page, const struct command *command, const char *title)
{
    struct buffer *out = page->out;
    const struct chapter *chapter = page->chapter;
    const bool has_path = !span_is(chapter->source, "-") && (title || chapter->benchmark.size ||
                                                             span_find_byte(chapter->source, '/'));

    put_format(out, "<header id=\"%soverview\">\n<p class=\"kind\">%s</p>\n<h1>", chapter->prefix,
               chapter_description(chapter));
    if (title)
        put_text(out, span_of(title));
    else
        put_chapter_name(out, chapter);
    put_string(out, "</h1>\n");
    put_subtitle(out, "", chapter->benchmark);
    put_subtitle(out, "", has_path ? chapter->source : SPAN(""));
    put_subtitle(out, "$ ", chapter_meta(chapter, "cmd"));
    put_filters(out, command);
    if (chapter->looks_sampled)
        put_string(out,
                   "<p class=\"note\">This trace looks sampled, so its calls were not counted. "
                   "A method is seen once for each unbroken run of samples that it is in.</p>\n");
    put_chapter_overview(page);
    put_string(out, "</header>\n");
}

void put_losses(struct buffer *out, const struct book *book)
{
    const size_t count = book->losses.count;

    for (size_t i = 0; i < count && i < MOST_LOSSES; i++) {
        put_string(out, "<p class=\"alert\">The input is not whole, so costs may be missing. ");
        put_text(out, book->losses.items[i]);
        put_string(out, ".</p>\n");
    }
    if (count > MOST_LOSSES)
        put_format(out, "<p class=\"alert\">Nor are %zu more inputs.</p>\n", count - MOST_LOSSES);
    if (diag_status() == STATUS_FAILED && !count)
        put_string(
            out, "<p class=\"alert\">The input was faulty, so this page may be incomplete.</p>\n");
    if (book->left_out)
        put_format(out, "<p class=\"alert\">Left out of this page: %zu more profiles.</p>\n",
                   book->left_out);
}
