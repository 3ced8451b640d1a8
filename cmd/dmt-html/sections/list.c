#include "dmt-html/sections/list.h"

enum { FIRST_ROWS = 25 };

static void open_heading(struct list *list, const char *class_name)
{
    if (class_name)
        put_format(&list->headings, "<th class=\"%s\">", class_name);
    else
        put_string(&list->headings, "<th>");
}

void list_heading(struct list *list, struct span title, const char *class_name)
{
    open_heading(list, class_name);
    put_text(&list->headings, title);
}

void list_column_heading(struct list *list, const char *column, const char *class_name)
{
    open_heading(list, class_name);
    put_column_title(&list->headings, column);
}

bool list_row(struct list *list)
{
    struct buffer *out = list->page->out;
    const size_t index = list->count++;

    if (index >= list->page->rows)
        return false;
    if (index == 0 || index == FIRST_ROWS) {
        put_string(out, index ? "\n</tbody></table><noscript>" : "<div class=\"list\">");
        put_string(out, "<table><thead><tr>");
        put_span(out, buffer_span(&list->headings));
        put_string(out, "</thead><tbody>");
    }
    put_char(out, '\n');
    return true;
}

void list_close(struct list *list)
{
    struct buffer *out = list->page->out;
    const size_t written = list->count < list->page->rows ? list->count : (size_t)list->page->rows;

    if (written)
        put_format(out, "\n</tbody></table>%s</div>\n", written > FIRST_ROWS ? "</noscript>" : "");
    if (!list->count)
        put_string(out, "<p class=\"note\">Nothing was recorded.</p>");
    put_left_out(list->page, list->count - written, "rows");
    put_char(out, '\n');
    buffer_free(&list->headings);
}

void put_left_out(struct page_writer *page, size_t count, const char *what)
{
    if (count) {
        page->left_out = count > page->left_out ? count : page->left_out;
        put_string(page->out, "<p class=\"note\">Left out of this page: ");
        put_value(page->out, cell_count((int64_t)count));
        put_format(page->out, " more %s.</p>", what);
    }
}

void open_views(struct buffer *out)
{
    put_string(out, "<noscript class=\"views\">");
}

void close_views(struct buffer *out)
{
    put_string(out, "\n</noscript>\n");
}

void open_view(const struct page_writer *page, const char *kind, size_t number)
{
    put_string(page->out, "\n<article id=\"");
    put_anchor(page, kind, number);
    put_string(page->out, "\"><h3>");
}
