/* A trace's methods, summed by class or by bare name. Each group has a view of its members. */
#include "dmt-html/sections/sections.h"

struct summed_group {
    struct span name;
    struct cell self, calls, recursive_calls;
    uint32_t size, first, last; /* places in the slice, the costliest first */
};

struct grouping {
    struct page_writer *page;
    const struct slice *slice;
    const char *by;
    int calls, recursive_calls;
    struct summed_group *groups;
    size_t count;
    uint32_t *next; /* by place */
};

static void add_member(struct grouping *grouping, struct summed_group *group, uint32_t place)
{
    const struct cell *row = grouping->slice->rows[place];

    if (group->size++)
        grouping->next[group->last] = place;
    grouping->next[group->last = place] = NO_ID;
    sum_add(&group->self, row[0]);
    sum_add(&group->calls, cell_at(row, grouping->calls));
    sum_add(&group->recursive_calls, cell_at(row, grouping->recursive_calls));
}

static int compare_groups(const void *left, const void *right)
{
    const struct summed_group *a = left, *b = right;
    const int order = cell_compare(&b->self, &a->self);

    return order ? order : span_compare(a->name, b->name);
}

static void gather(struct grouping *grouping)
{
    const struct slice *slice = grouping->slice;
    const int by = slice_column(slice, grouping->by), method = slice_column(slice, "method");
    const struct cell zero = cell_count(0);
    struct names keys = {0};

    grouping->groups = ecalloc(slice->count, sizeof *grouping->groups);
    grouping->next = ecalloc(slice->count, sizeof *grouping->next);
    for (uint32_t place = 0; place < slice->count; place++) {
        const struct span name = cell_text_at(slice->rows[place], by);

        /* (toplevel) and (unknown) are in no class. */
        if (!name.size || !cell_text_at(slice->rows[place], method).size)
            continue;

        const uint32_t group = names_add(&keys, name);

        if (grouping->count < keys.count)
            grouping->groups[grouping->count++] =
                (struct summed_group){name, zero, zero, zero, .first = place};
        add_member(grouping, &grouping->groups[group], place);
    }
    qsort(grouping->groups, grouping->count, sizeof *grouping->groups, compare_groups);
    names_free(&keys);
}

/* The costliest member decides, so that a view is not mostly what the tables have left out. */
static bool group_has_view(const struct grouping *grouping, size_t group)
{
    return grouping->page->scope->index.count &&
           grouping->groups[group].first < grouping->page->rows;
}

static void put_group(const struct grouping *grouping, size_t number, struct cell so_far)
{
    struct page_writer *page = grouping->page;
    const struct summed_group *group = &grouping->groups[number];

    put_string(page->out, "<tr>");
    put_value_field(page->out, group->self);
    put_share_field(page->out, percent_of(group->self, page->scope->total));
    put_percent_field(page->out, percent_of(so_far, page->scope->total));
    if (grouping->calls != NO_COLUMN)
        put_calls_field(page->out, group->calls, group->recursive_calls);
    put_value_field(page->out, cell_count(group->size));
    put_string(page->out, "<td class=\"name\">");
    if (group_has_view(grouping, number))
        open_link(page, grouping->by, number);
    put_text(page->out, group->name);
    put_string(page->out, group_has_view(grouping, number) ? "</a>" : "");
}

static void put_members(const struct grouping *grouping, size_t number)
{
    struct page_writer *page = grouping->page;
    const struct summed_group *group = &grouping->groups[number];
    uint32_t shown = 0;

    open_view(page, grouping->by, number);
    put_text(page->out, group->name);
    put_string(page->out, "</h3>");
    open_calls(page, "Methods, by their own time");
    for (uint32_t place = group->first; place != NO_ID && place < page->rows;
         place = grouping->next[place], shown++) {
        const struct cell *row = grouping->slice->rows[place];

        put_string(page->out, "<tr>");
        open_bar_field(page->out, percent_of(*row, group->self));
        put_value(page->out, *row);
        put_percent_field(page->out, percent_of(*row, page->scope->total));
        if (grouping->calls != NO_COLUMN)
            put_calls_field(page->out, row[grouping->calls],
                            cell_at(row, grouping->recursive_calls));
        if (page->scope->index.of_row[place] != NO_ID)
            put_function_field(page, page->scope->index.of_row[place]);
    }
    close_calls(page, group->size - shown, "methods");
    put_string(page->out, "</article>");
}

static void put_groups(struct page_writer *page, const struct slice *slice, const char *by)
{
    enum { FULLY_NAMED = 50 };
    struct grouping grouping = {page, slice, by, slice_column(slice, "calls"),
                                .recursive_calls = slice_column(slice, "recursive_calls")};
    struct list list = {.page = page};
    struct cell so_far = cell_count(0);
    const bool is_terse = page->is_terse;

    gather(&grouping);
    list_column_heading(&list, slice_cost(slice), NULL);
    list_heading(&list, SPAN("Share"), NULL);
    list_heading(&list, SPAN("Cumulative"), NULL);
    if (grouping.calls != NO_COLUMN)
        list_heading(&list, span_of(calls_title(page)), NULL);
    list_heading(&list, SPAN("Methods"), NULL);
    list_column_heading(&list, by, "name");
    for (size_t i = 0; i < grouping.count; i++) {
        sum_add(&so_far, grouping.groups[i].self);
        if (list_row(&list))
            put_group(&grouping, i, so_far);
    }
    list_close(&list);
    open_views(page->out);
    for (size_t i = 0; i < grouping.count && i < page->rows; i++) {
        page->is_terse = is_terse || i >= FULLY_NAMED;
        if (group_has_view(&grouping, i))
            put_members(&grouping, i);
    }
    close_views(page->out);
    page->is_terse = is_terse;
    free(grouping.groups);
    free(grouping.next);
}

void put_classes(struct page_writer *page, const struct slice *slice)
{
    put_groups(page, slice, "class");
}

void put_method_names(struct page_writer *page, const struct slice *slice)
{
    put_groups(page, slice, "method");
}
