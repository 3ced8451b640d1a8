#include "dmt-html/page.h"

#include "dmt-html/contents.h"
#include "dmt-html/heading.h"

#include <math.h>

/* A page stays under 5 MB. Past FULL_PAGE it is tried with more rows only if few are left out. */
enum { LARGEST_PAGE = 4950000, AIMED_PAGE = 4750000, BRIMFUL_PAGE = 4600000, FULL_PAGE = 3700000 };
enum { FIRST_TRY = 300, FEWEST_ROWS = 5, FEWEST_DETAILS = 12, ROWS_PER_DETAIL = 25 };

static const unsigned char style[] = {
#include "cmd/dmt-html/web/page.css.inc"
};

static const unsigned char script[] = {
#include "cmd/dmt-html/web/address.js.inc"
#include "cmd/dmt-html/web/chapter.js.inc"
#include "cmd/dmt-html/web/lists.js.inc"
#include "cmd/dmt-html/web/views.js.inc"

#include "cmd/dmt-html/web/page.js.inc"
};

/* One attempt at the page. */
struct draft {
    struct page_writer page;
    const struct book *book;
    const struct page_settings *settings;
    uint64_t rows; /* of the scope that a chapter opens with */
};

/* The policy makes sure that opening the page tells nobody. */
static void put_head(const struct draft *draft)
{
    struct buffer *out = draft->page.out;

    put_string(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta name=\"generator\" content=\"dmt-html " PROFPIPE_VERSION "\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
                    "<link rel=\"icon\" href=\"data:,\">\n<title>");
    put_page_title(out, draft->book, draft->settings->title);
    put_string(out, "</title>\n<style>\n");
    put_flame_style(out);
    put_bytes(out, style, sizeof style);
    put_string(out, "</style>\n</head>\n<body>\n");
}

static void put_section_anchor(struct buffer *out, const struct chapter *chapter,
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
    put_section_anchor(out, chapter, section);
    put_format(out, "\">%s</a>", section->title);
}

static void put_navigation(struct buffer *out, const struct book *book)
{
    put_string(out, "<nav id=\"contents\" aria-label=\"Contents\">\n");
    for (size_t i = 0; i < book->count; i++) {
        const struct chapter *chapter = book->chapters[i];
        const struct contents contents = contents_of(chapter, chapter->first);

        put_format(out, "<a class=\"title\" href=\"#%soverview\">", chapter->prefix);
        if (book->count > 1)
            put_chapter_name(out, chapter);
        else
            put_string(out, "Overview");
        put_string(out, "</a>\n");
        for (size_t j = 0; j < contents.count; j++) {
            put_section_link(out, chapter, &contents.sections[j]);
            put_char(out, '\n');
        }
        free(contents.sections);
    }
    put_string(out, "</nav>\n");
}

static void put_section(struct page_writer *page, const struct page_section *section)
{
    struct buffer *out = page->out;

    put_string(out, "<section id=\"");
    put_section_anchor(out, page->chapter, section);
    put_string(out, "\">\n<h2>");
    put_section_link(out, page->chapter, section);
    if (section->slice && section->slice->sheet->compared) {
        put_string(out, " <small>");
        put_text(out, span_of(section->slice->sheet->compared));
        put_string(out, "</small>");
    } else if (section->place == IN_SCOPE && page->scope->id) {
        put_string(out, page->chapter->division == BY_THREAD ? " <small>of thread "
                                                             : " <small>at snapshot ");
        put_text(out, page->scope->label);
        put_string(out, has_lower_bounds(page) && section->write != put_flame
                            ? ": lower bounds, as small stacks were folded"
                            : "");
        put_string(out, "</small>");
    }
    put_string(out, "</h2>\n");
    if (section->explanation)
        put_format(out, "<p class=\"note\">%s</p>\n", section->explanation);
    section->write(page, section->slice);
    put_string(out, "</section>\n");
}

static void put_sections(struct page_writer *page, enum section_place place)
{
    const struct contents contents = contents_of(page->chapter, page->scope);

    for (size_t i = 0; i < contents.count; i++)
        if (contents.sections[i].place == place)
            put_section(page, &contents.sections[i]);
    free(contents.sections);
}

/* The other scopes share up to half as many rows as the first has, by their function counts. */
static uint64_t share_of_rows(const struct draft *draft, const struct page_scope *scope)
{
    const struct chapter *chapter = draft->page.chapter;
    uint64_t functions = 1;

    for (size_t i = 0; i < chapter->chosen_count; i++)
        functions += chapter->chosen[i]->index.count;
    return FEWEST_ROWS + draft->rows * (scope->index.count + 1U) / functions / 2;
}

static void enter_scope(struct draft *draft, struct page_scope *scope)
{
    struct page_writer *page = &draft->page;
    const bool is_fitted = draft->settings->top == UINT64_MAX;

    page->scope = scope;
    page->is_terse = scope != page->chapter->first;
    page->rows = is_fitted && page->is_terse ? share_of_rows(draft, scope) : draft->rows;
    page->details = is_fitted ? FEWEST_DETAILS + page->rows / ROWS_PER_DETAIL : page->rows;
}

static void put_scope_label(const struct page_writer *page)
{
    const struct page_scope *scope = page->scope;

    if (page->chapter->division == BY_SNAPSHOT)
        put_string(page->out, "Snapshot ");
    put_text(page->out, scope->id ? scope->label : SPAN("All threads"));
    put_string(page->out, ": ");
    put_headline(page->out, scope->total, scope->cost);
}

/* The other scopes are templates, for chapter.js. */
static void put_scope(struct draft *draft, struct page_scope *scope)
{
    struct page_writer *page = &draft->page;

    enter_scope(draft, scope);
    put_format(page->out, "%s<div class=\"scope\" data-id=\"%u\" data-label=\"",
               page->is_terse ? "<template>" : "", scope->id);
    if (page->chapter->chosen_count > 1)
        put_scope_label(page);
    put_string(page->out, "\">\n");
    put_scope_overview(page);
    put_sections(page, IN_SCOPE);
    put_function_views(page);
    put_string(page->out, page->is_terse ? "</div></template>\n" : "</div>\n");
}

static void put_chapter(struct draft *draft, const struct chapter *chapter)
{
    struct page_writer *page = &draft->page;
    const size_t scope_count = chapter->labels.count - (chapter->division == BY_SNAPSHOT);

    page->chapter = chapter;
    enter_scope(draft, chapter->first);
    put_format(page->out, "<div class=\"chapter\" data-prefix=\"%s\">\n", chapter->prefix);
    put_chapter_heading(page, draft->book->command,
                        draft->book->count == 1 ? draft->settings->title : NULL);
    put_sections(page, BEFORE_SCOPE);
    put_format(page->out, "<div id=\"%sscope\" class=\"scopes\">\n", chapter->prefix);
    if (chapter->chosen_count > 1 && chapter->chosen_count < scope_count)
        put_format(page->out, "<p class=\"note\">This page has room for %zu of the %zu %s.</p>\n",
                   chapter->chosen_count - (chapter->division == BY_THREAD),
                   chapter->labels.count - 1,
                   chapter->division == BY_THREAD ? "threads" : "detailed snapshots");
    for (size_t i = 0; i < chapter->chosen_count; i++)
        put_scope(draft, chapter->chosen[i]);
    put_string(page->out, "</div>\n");
    enter_scope(draft, chapter->first);
    put_sections(page, AFTER_SCOPE);
    put_string(page->out, "<script type=\"application/json\" class=\"names\">");
    put_flame_names(page->out, &chapter->flame_names);
    put_string(page->out, "</script>\n</div>\n");
}

static void put_draft(struct draft *draft)
{
    struct buffer *out = draft->page.out;

    draft->page.left_out = 0;
    put_head(draft);
    put_navigation(out, draft->book);
    put_string(out, "<main>\n");
    put_losses(out, draft->book);
    for (size_t i = 0; i < draft->book->count; i++)
        put_chapter(draft, draft->book->chapters[i]);
    if (draft->page.left_out && draft->settings->top == UINT64_MAX)
        put_string(
            out,
            "<p class=\"note\">The smallest rows were left out to keep this page under 5 MB. "
            "Totals and shares count them all, and <code>dmt-html -n</code> lists more.</p>\n");
    put_string(out, "</main>\n<script>\n");
    put_flame_script(out);
    put_bytes(out, script, sizeof script);
    put_string(out, "</script>\n</body>\n</html>\n");
}

/* What a page takes however few its rows are. */
static size_t fixed_size(const struct book *book)
{
    size_t size = sizeof style + sizeof script;

    for (size_t i = 0; i < book->count; i++) {
        size += book->chapters[i]->flame_names.json.size +
                book->chapters[i]->flame_names.places_json.size;
        for (size_t j = 0; j < book->chapters[i]->chosen_count; j++)
            size += book->chapters[i]->chosen[j]->flame.size;
    }
    return size;
}

/*
 * Writes the page with more rows until it is whole or full, and then with fewer until it fits. The
 * last two drafts tell what a row takes.
 */
static void fit_draft(struct draft *draft)
{
    struct buffer *text = draft->page.out;
    double last_rows = 0, last_size = (double)fixed_size(draft->book);
    bool may_grow = true;

    for (draft->rows = FIRST_TRY;; text->size = 0) {
        put_draft(draft);

        const double rows = (double)draft->rows, size = (double)text->size;
        const double row_size = fmax((size - last_size) / (rows - last_rows), 1);
        const double wanted = rows + (AIMED_PAGE - size) / row_size;
        const bool is_worth_more =
            size < FULL_PAGE || (size < BRIMFUL_PAGE && draft->page.left_out <= 2 * draft->rows);

        if (size > LARGEST_PAGE ? rows == FEWEST_ROWS
                                : !draft->page.left_out || !may_grow || !is_worth_more)
            return;
        may_grow &= size <= LARGEST_PAGE;
        draft->rows =
            (uint64_t)(may_grow ? ceil(wanted) : fmax(fmin(wanted, rows * 0.95), FEWEST_ROWS));
        last_rows = rows;
        last_size = size;
    }
}

void put_page(struct buffer *out, const struct book *book, const struct page_settings *settings)
{
    const struct command *command = book->command;
    struct source_reader sources =
        source_reader_open(command->settings->includes, command->operands, command->operand_count);
    struct buffer text = {0};
    struct draft draft = {{settings->top == UINT64_MAX ? &text : out,
                           .sources = settings->has_source ? &sources : NULL},
                          book,
                          settings,
                          settings->top};

    if (settings->top == UINT64_MAX)
        fit_draft(&draft);
    else
        put_draft(&draft);
    put_span(out, buffer_span(&text));
    source_reader_close(&sources);
    buffer_free(&draft.page.scratch);
    buffer_free(&text);
}
