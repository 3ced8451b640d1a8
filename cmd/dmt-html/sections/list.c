#include "dmt-html/sections/list.h"

enum { LONG_FOLD = 50 };

static void open_heading(struct list *list, bool is_label)
{
    put_format(&list->headings, "<%s%s>", list->holder == IN_ROW ? "th" : "span",
               is_label ? " class=\"label\"" : "");
}

void list_heading(struct list *list, struct span title, bool is_label)
{
    open_heading(list, is_label);
    put_text(&list->headings, title);
    close_field(&list->headings, list->holder);
}

void list_column_heading(struct list *list, const char *column, bool is_label)
{
    open_heading(list, is_label);
    put_column_title(&list->headings, column);
    close_field(&list->headings, list->holder);
}

static void open_items(const struct list *list)
{
    const bool is_table = list->holder == IN_ROW;

    put_string(list->out, is_table ? "<table><thead><tr>" : "<div class=\"headings\">");
    put_span(list->out, buffer_span(&list->headings));
    put_string(list->out, is_table ? "</thead><tbody>" : "</div><div class=\"items\">");
}

static void close_items(const struct list *list)
{
    put_string(list->out, list->holder == IN_ROW ? "\n</tbody></table>" : "\n</div>");
}

static size_t visible_count(const struct list *list)
{
    return list->visible ? list->visible : USUAL_ROWS;
}

bool list_item(struct list *list)
{
    const size_t index = list->count++;

    if (index >= list->top)
        return false;
    if (index == 0) {
        put_format(list->out, "<div class=\"list%s%s\">", list->class_name ? " " : "",
                   list->class_name ? list->class_name : "");
        open_items(list);
    } else if (index == visible_count(list)) {
        close_items(list);
        put_string(list->out, "<noscript>");
        open_items(list);
    }
    put_char(list->out, '\n');
    return true;
}

/* A long table would slow the page's opening even while folded, so it too waits as text. */
void list_open_fold(struct list *list, size_t rows)
{
    list->fold_waits = list->count <= visible_count(list) && rows > LONG_FOLD;
    put_string(list->out, list->fold_waits ? "<noscript><table>" : "<table>");
}

void list_close_fold(const struct list *list)
{
    put_string(list->out,
               list->fold_waits ? "</table></noscript></details>" : "</table></details>");
}

void list_close(struct list *list)
{
    const size_t written = list->count < list->top ? list->count : (size_t)list->top;

    if (written) {
        close_items(list);
        put_string(list->out, written > visible_count(list) ? "</noscript></div>\n" : "</div>\n");
    }
    if (written < list->count) {
        put_string(list->out, "<p class=\"note\">Left out of this page: ");
        put_value(list->out, cell_count((int64_t)(list->count - written)));
        put_string(list->out, " more.</p>\n");
    } else if (!written) {
        put_string(list->out, "<p class=\"note\">Nothing was recorded.</p>\n");
    }
    buffer_free(&list->headings);
}
