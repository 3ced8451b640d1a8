/* The place of a scope's flame graph, or why it has none. */
#include "dmt-html/sections/sections.h"

static const char *remark_on(const struct page_scope *scope)
{
    if (scope->has_negative_costs)
        return "A flame graph cannot show negative costs.";
    if (!scope->flame.size)
        return "There is no cost to draw.";
    if (scope->is_flat)
        return "The profile has no calls, so each function stands alone.";
    if (scope->down == &scope->graph)
        return "An estimate: the profile has calls but no whole stacks, so each function's callees "
               "are spread over its callers. A cycle is one frame. Filters on rows do not apply.";
    if (scope->folded)
        return "Callers are above their callees, and width is cost. What the reader folded, or "
               "could not place, is in " OTHER_NAME ".";
    return "Callers are above their callees, and width is cost.";
}

static void put_stacks(struct page_writer *page, const struct profile *profile)
{
    struct list list = {.page = page};
    struct stack_cursor cursor;

    list_column_heading(&list, profile->costs[STACK_PART], NULL);
    list_column_heading(&list, "stack", "name");
    for (stack_cursor_open(&cursor, &profile->stacks); stack_cursor_next(&cursor);) {
        if (!list_row(&list))
            continue;
        put_string(page->out, "<tr>");
        put_value_field(page->out,
                        cell_decimal((struct decimal){*stacks_costs(&profile->stacks, cursor.node),
                                                      profile->measure.scale}));
        put_string(page->out, "<td class=\"name\">");
        put_stack(page, buffer_span(&cursor.frames));
    }
    stack_cursor_close(&cursor);
    list_close(&list);
}

void put_flame(struct page_writer *page, const struct slice *slice)
{
    const struct page_scope *scope = page->scope;

    (void)slice;
    put_format(page->out, "<p class=\"note\">%s</p>\n", remark_on(scope));
    if (scope->has_negative_costs && scope->down == &scope->stacks && !scope->is_flat)
        put_stacks(page, scope->down);
    if (scope->flame.size) {
        put_string(page->out, "<div class=\"flame\"><script type=\"application/json\">");
        put_span(page->out, buffer_span(&scope->flame));
        put_string(page->out, "</script><noscript><p class=\"note\">The flame graph needs "
                              "scripts.</p></noscript></div>\n");
    }
}
