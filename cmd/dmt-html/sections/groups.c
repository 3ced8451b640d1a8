/* A trace's methods, summed by class or by bare name. Each group folds open to its members. */
#include "dmt-html/sections/sections.h"

#include "text/number.h"

struct class_group {
    struct span name;
    struct cell self, calls, recursive_calls;
    int64_t size;
    uint32_t first, last; /* rows, the costliest first */
};

struct class_grouping {
    const struct chapter *chapter;
    const struct stored_table *table;
    int member_column; /* what tells the members apart */
    struct class_group *groups;
    size_t count;
    uint32_t *next; /* by row */
};

static const struct ranked_function *function_in(const struct class_grouping *grouping,
                                                 uint32_t row)
{
    const struct function_ranking *graph = &grouping->chapter->graph;

    return &graph->functions[graph->by_row[row]];
}

static void add_member(struct class_grouping *grouping, struct class_group *group, uint32_t row)
{
    const struct ranked_function *function = function_in(grouping, row);

    if (group->size++)
        grouping->next[group->last] = row;
    grouping->next[group->last = row] = NO_ID;
    sum_add(&group->self, function->self);
    sum_add(&group->calls, function->calls);
    sum_add(&group->recursive_calls, function->recursive_calls);
}

static int compare_groups(const void *left, const void *right)
{
    const struct class_group *a = left, *b = right;
    const int order = cell_compare(&b->self, &a->self);

    return order ? order : span_compare(a->name, b->name);
}

static void gather(struct class_grouping *grouping, const struct slice *slice, int column)
{
    const struct cell zero = cell_count(0);
    struct pairs keys = {0};

    grouping->groups = ecalloc(slice->count, sizeof *grouping->groups);
    grouping->next = ecalloc(slice->table->row_count, sizeof *grouping->next);
    for (size_t i = 0; i < slice->count; i++) {
        const uint32_t row = slice->rows[i], name = table_id(slice->table, row, column);

        /* (toplevel) and (unknown) are in no class. */
        if (name == NO_ID || table_id(slice->table, row, grouping->member_column) == NO_ID)
            continue;

        const uint32_t group = pairs_add(&keys, name, 0);

        if (grouping->count < keys.count)
            grouping->groups[grouping->count++] = (struct class_group){
                table_text(slice->table, row, column), zero, zero, zero, .first = row};
        add_member(grouping, &grouping->groups[group], row);
    }
    qsort(grouping->groups, grouping->count, sizeof *grouping->groups, compare_groups);
    pairs_free(&keys);
}

static void put_members(struct buffer *out, const struct class_grouping *grouping,
                        const struct class_group *group)
{
    struct cell so_far = cell_count(0);

    put_string(out, "<tr><th>Self<th>Of group<th>Cumulative<th>Calls<th>Inclusive<th>");
    for (uint32_t row = group->first; row != NO_ID; row = grouping->next[row]) {
        const struct ranked_function *function = function_in(grouping, row);

        sum_add(&so_far, function->self);
        put_string(out, "<tr>");
        put_value_field(out, IN_ROW, function->self);
        put_share_field(out, IN_ROW, percent_of(function->self, group->self));
        put_percent_field(out, IN_ROW, percent_of(so_far, group->self));
        open_field(out, IN_ROW, NULL);
        put_calls(out, function->calls, function->recursive_calls);
        put_value_field(out, IN_ROW, function->inclusive);
        open_field(out, IN_ROW, NULL);
        put_reference(out, grouping->chapter, grouping->chapter->graph.by_row[row],
                      table_text(grouping->table, row, grouping->member_column));
    }
}

static void put_group(struct list *list, const struct class_grouping *grouping,
                      const struct class_group *group, struct cell so_far)
{
    struct buffer *out = list->out;

    put_string(out, "<details><summary>");
    put_value_field(out, IN_SUMMARY, group->self);
    put_share_field(out, IN_SUMMARY, percent_of(group->self, grouping->chapter->total));
    put_percent_field(out, IN_SUMMARY, percent_of(so_far, grouping->chapter->total));
    open_field(out, IN_SUMMARY, NULL);
    put_calls(out, group->calls, group->recursive_calls);
    close_field(out, IN_SUMMARY);
    put_value_field(out, IN_SUMMARY, cell_count(group->size));
    open_field(out, IN_SUMMARY, "name");
    put_text(out, group->name);
    put_string(out, "</span></summary>");
    list_open_fold(list, (size_t)group->size);
    put_members(out, grouping, group);
    list_close_fold(list);
}

static void put_groups(struct buffer *out, const struct chapter *chapter, const struct slice *slice,
                       const char *by, const char *member)
{
    struct class_grouping grouping = {chapter, slice->table,
                                      .member_column = table_column(slice->table, member)};
    struct list list = {out, chapter->store->top, .holder = IN_SUMMARY, .class_name = "groups"};
    struct cell so_far = cell_count(0);

    gather(&grouping, slice, table_column(slice->table, by));
    list_column_heading(&list, slice->table->header.columns[0].name, false);
    list_heading(&list, SPAN("Share"), false);
    list_heading(&list, SPAN("Cumulative"), false);
    list_heading(&list, SPAN("Calls"), false);
    list_heading(&list, SPAN("Methods"), false);
    list_column_heading(&list, by, true);
    for (size_t i = 0; i < grouping.count; i++) {
        sum_add(&so_far, grouping.groups[i].self);
        if (list_item(&list))
            put_group(&list, &grouping, &grouping.groups[i], so_far);
    }
    list_close(&list);
    free(grouping.groups);
    free(grouping.next);
}

void put_classes(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    put_groups(out, chapter, slice, "class", "method");
}

void put_method_names(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    put_groups(out, chapter, slice, "method", "class");
}
