/* Functions that call each other: what they cost together, who they are, and who enters them. */
#include "dmt-html/sections/sections.h"

enum { NAMED_MEMBERS = 3 };

static size_t count_rows(const struct peek *peek, enum peek_role role)
{
    size_t count = 0;

    for (size_t i = 0; i < peek->count; i++)
        count += peek->rows[i].role == role;
    return count;
}

/* The rows of a peek at a cycle, by role. */
struct cycle_rows {
    const struct peek_row *callers, *members, *callees;
    size_t caller_count, member_count, callee_count;
};

static struct cycle_rows rows_of_cycle(struct function_index *index, uint32_t cycle)
{
    struct peek *peek = &index->peek;

    peek_at_cycle(peek, index->of_cycle[cycle]);

    const size_t callers = count_rows(peek, AS_CALLER), members = count_rows(peek, AS_SELF);

    return (struct cycle_rows){
        peek->rows, peek->rows + callers,           peek->rows + callers + members, callers,
        members,    peek->count - callers - members};
}

static void put_few_names(struct page_writer *page, const struct peek_row *rows, size_t count)
{
    for (size_t i = 0; i < count && i < NAMED_MEMBERS; i++) {
        put_string(page->out, i ? ", " : "");
        put_brief_name(page,
                       profile_function_name(page->scope->index.profile, rows[i].function).name);
    }
    if (count > NAMED_MEMBERS)
        put_format(page->out, " and %zu more", count - NAMED_MEMBERS);
}

static void put_cycle_row(struct page_writer *page, uint32_t cycle)
{
    struct function_index *index = &page->scope->index;
    const struct cycle_rows rows = rows_of_cycle(index, cycle);
    const struct cell cost = index_cycle_cost(index, index->of_cycle[cycle]);
    struct cell self = cell_count(0);

    for (size_t i = 0; i < rows.member_count; i++)
        sum_add(&self, index_self(index, rows.members[i].function));
    put_string(page->out, "<tr>");
    put_value_field(page->out, cost);
    put_share_field(page->out, percent_of(cost, page->scope->total));
    put_value_field(page->out, self);
    put_string(page->out, "<td class=\"name\">");
    open_link(page, "cycle", cycle);
    put_few_names(page, rows.members, rows.member_count);
    put_string(page->out, "</a><td class=\"name\">");
    put_few_names(page, rows.callers, rows.caller_count);
}

static void put_cycle_view(struct page_writer *page, uint32_t cycle)
{
    struct function_index *index = &page->scope->index;
    const struct cycle_rows rows = rows_of_cycle(index, cycle);
    const struct cell cost = index_cycle_cost(index, index->of_cycle[cycle]);

    open_view(page, "cycle", cycle);
    put_few_names(page, rows.members, rows.member_count);
    put_format(page->out, "</h3><p>A cycle of %zu functions, which as a whole costs ",
               rows.member_count);
    put_value(page->out, cost);
    put_unit(page->out, page->scope->cost);
    put_string(page->out, ", or ");
    put_share(page->out, percent_of(cost, page->scope->total));
    put_string(page->out, ".</p>");
    put_calls(page, "Entered by", rows.callers, rows.caller_count, cost);
    put_calls(page, "Members, by their own cost", rows.members, rows.member_count, cost);
    put_calls(page, "Callees outside it", rows.callees, rows.callee_count, cost);
    put_string(page->out, "</article>");
}

void put_cycles(struct page_writer *page, const struct slice *slice)
{
    const size_t count = page->scope->index.cycles.count;
    struct list list = {.page = page};

    (void)slice;
    list_cost_heading(&list, "incl_");
    list_heading(&list, SPAN("Share"), NULL);
    list_cost_heading(&list, "self_");
    list_heading(&list, SPAN("Members"), "name");
    list_heading(&list, SPAN("Entered by"), "name");
    for (uint32_t cycle = 0; cycle < count; cycle++)
        if (list_row(&list))
            put_cycle_row(page, cycle);
    list_close(&list);
    open_views(page->out);
    for (uint32_t cycle = 0; cycle < count && cycle < page->rows; cycle++)
        put_cycle_view(page, cycle);
    close_views(page->out);
}
