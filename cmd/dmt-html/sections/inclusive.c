/* Functions by inclusive cost. */
#include "dmt-html/sections/sections.h"

#define AT_MOST "\xe2\x89\xa4"

const char *calls_title(const struct page_writer *page)
{
    return page->chapter->looks_sampled ? "Times seen" : "Calls";
}

void put_inclusive_fields(struct page_writer *page, uint32_t function)
{
    const struct function_index *index = &page->scope->index;
    const struct cell own = index_inclusive(index, function);
    const bool is_bound = !own.kind && is_in_cycle(&index->profile->graph.cycles, function);
    const struct cell cost = is_bound ? index_cycle_cost(index, function) : own;
    const double share = percent_of(cost, page->scope->total);

    put_string(page->out, is_bound ? "<td>" AT_MOST : "<td>");
    put_value(page->out, cost);
    open_bar_field(page->out, is_bound ? 0 : share);
    put_string(page->out, is_bound ? AT_MOST : "");
    put_share(page->out, share);
}

void put_own_calls_field(struct page_writer *page, uint32_t function)
{
    const struct function_index *index = &page->scope->index;
    const struct slice *rows = &page->scope->function_rows;
    const struct index_entry *entry = &index->entries[function];
    const struct known_count calls = index->profile->graph.functions[function].calls;

    if (entry->row_count == 1 && slice_has(rows, "calls"))
        put_calls_field(page->out, entry->row[slice_column(rows, "calls")],
                        cell_at(entry->row, slice_column(rows, "recursive_calls")));
    else
        put_value_field(page->out, calls.is_known ? cell_count(calls.value) : cell_empty());
}

void list_cost_heading(struct list *list, const char *prefix)
{
    struct page_writer *page = list->page;

    page->scratch.size = 0;
    put_format(&page->scratch, "%s%s", prefix, cost_name(page->scope->cost));
    list_column_heading(list, buffer_string(&page->scratch), NULL);
}

void put_cycle_link(struct page_writer *page, uint32_t cycle)
{
    if (cycle != NO_ID && cycle < page->rows) {
        put_string(page->out, " <i>");
        open_link(page, "cycle", cycle);
        put_string(page->out, "in a cycle</a></i>");
    }
}

void put_inclusive(struct page_writer *page, const struct slice *slice)
{
    const struct function_index *index = &page->scope->index;
    const bool has_calls = slice_has(slice, "calls");
    struct list list = {.page = page};

    if (index->count &&
        percent_of(index_inclusive(index, *index->ranked), page->scope->total) >= 100.005)
        put_string(page->out,
                   "<p class=\"note\">In this profile, some calls cost more than all own costs "
                   "add up to.</p>\n");
    list_cost_heading(&list, "incl_");
    list_heading(&list, SPAN("Share"), NULL);
    list_cost_heading(&list, "self_");
    if (has_calls)
        list_heading(&list, span_of(calls_title(page)), NULL);
    list_heading(&list, page->chapter->is_trace ? SPAN("Method") : SPAN("Function"), "name");
    for (const uint32_t *function = index->ranked; function < index->ranked + index->count;
         function++) {
        if (index->entries[*function].place == NO_ID || !list_row(&list))
            continue;
        put_string(page->out, "<tr>");
        put_inclusive_fields(page, *function);
        put_value_field(page->out, index_self(index, *function));
        if (has_calls)
            put_own_calls_field(page, *function);
        put_function_field(page, *function);
        put_cycle_link(page, index_cycle(index, *function));
    }
    list_close(&list);
}
