/* A trace's threads, with the time that each spent inside and waiting on each filter. */
#include "dmt-html/sections/sections.h"

struct filter_rows {
    const struct stored_table *table;
    int wait, exec, during, tid, thread;
    struct names names;
    struct slice *slices; /* by filter */
    size_t capacity;
    struct pairs keys; /* a filter and a thread's id */
    uint32_t *rows;    /* by key */
};

static uint32_t tid_of(const struct stored_table *table, uint32_t row, int column)
{
    const struct cell tid = table_cell(table, row, column);

    return (uint32_t)cell_number(&tid).units;
}

static void filters_gather(struct filter_rows *filters, const struct slice *slice)
{
    const struct stored_table *table = filters->table = slice->table;
    const int name = table_column(table, "filter");

    filters->wait = table_column(table, "wait_us");
    filters->exec = table_column(table, "exec_us");
    filters->during = table_column(table, "during_us");
    filters->tid = table_column(table, "tid");
    filters->thread = table_column(table, "thread");
    filters->rows = ecalloc(slice->count, sizeof *filters->rows);
    for (size_t i = 0; i < slice->count; i++) {
        const size_t known = filters->names.count;
        const uint32_t row = slice->rows[i];
        const uint32_t filter = names_add(&filters->names, table_text(table, row, name));

        RESERVE(filters->slices, filters->capacity, filters->names.count);
        if (filter == known)
            filters->slices[filter] = (struct slice){.table = table};
        slice_add_row(&filters->slices[filter], row);
        filters->rows[pairs_add(&filters->keys, filter, tid_of(table, row, filters->tid))] = row;
    }
}

static void filters_free(struct filter_rows *filters)
{
    for (size_t i = 0; i < filters->names.count; i++)
        free(filters->slices[i].rows);
    free(filters->slices);
    free(filters->rows);
    names_free(&filters->names);
    pairs_free(&filters->keys);
}

static struct cell time_inside(const struct filter_rows *filters, uint32_t filter, uint32_t tid)
{
    const uint32_t key = pairs_find(&filters->keys, filter, tid);

    return key == NO_ID ? cell_empty()
                        : table_cell(filters->table, filters->rows[key], filters->exec);
}

static void put_thread_name(struct buffer *out, const struct stored_table *table, uint32_t row)
{
    const struct cell tid = table_cell(table, row, table_column(table, "tid"));

    open_field(out, IN_ROW, NULL);
    put_cell(out, &tid, ESCAPE_MARKUP);
    open_field(out, IN_ROW, "name");
    put_text(out, table_text(table, row, table_column(table, "thread")));
}

static void put_thread_headings(struct list *list)
{
    list_column_heading(list, "tid", false);
    list_column_heading(list, "thread", true);
}

static void put_times(struct buffer *out, const struct slice *threads,
                      const struct filter_rows *filters, struct cell total)
{
    const int tid = table_column(threads->table, "tid");
    struct list list = {out, threads->table->store->top, .holder = IN_ROW};
    struct cell so_far = cell_count(0);

    list_column_heading(&list, "time_us", false);
    list_heading(&list, SPAN("Share"), false);
    list_heading(&list, SPAN("Cumulative"), false);
    for (size_t i = 0; i < filters->names.count; i++)
        list_heading(&list, filters->names.items[i], false);
    put_thread_headings(&list);
    for (size_t i = 0; i < threads->count; i++) {
        const uint32_t row = threads->rows[i], id = tid_of(threads->table, row, tid);
        const struct cell time = table_cell(threads->table, row, 0);

        if (!list_item(&list))
            continue;
        sum_add(&so_far, time);
        put_string(out, "<tr>");
        put_value_field(out, IN_ROW, time);
        put_share_field(out, IN_ROW, percent_of(time, total));
        put_percent_field(out, IN_ROW, percent_of(so_far, total));
        for (uint32_t filter = 0; filter < filters->names.count; filter++)
            put_percent_field(out, IN_ROW, percent_of(time_inside(filters, filter, id), time));
        put_thread_name(out, threads->table, row);
    }
    list_close(&list);
}

static void put_waiters(struct buffer *out, const struct filter_rows *filters,
                        const struct slice *slice, struct cell waited)
{
    struct list list = {out, slice->table->store->top, .holder = IN_ROW};

    list_heading(&list, SPAN("Waited \xc2\xb5s"), false);
    list_heading(&list, SPAN("Of the waiting"), false);
    list_heading(&list, SPAN("Ran meanwhile"), false);
    put_thread_headings(&list);
    for (size_t i = 0; i < slice->count; i++) {
        const uint32_t row = slice->rows[i];
        const struct cell wait = table_cell(slice->table, row, filters->wait);
        const struct cell during = table_cell(slice->table, row, filters->during);

        if (!list_item(&list))
            continue;
        put_string(out, "<tr>");
        put_value_field(out, IN_ROW, wait);
        put_share_field(out, IN_ROW, percent_of(wait, waited));
        put_share_field(out, IN_ROW, percent_of(during, waited));
        put_thread_name(out, slice->table, row);
    }
    list_close(&list);
}

static void put_waiting(struct buffer *out, const struct filter_rows *filters, size_t filter,
                        struct cell total)
{
    const struct slice *slice = &filters->slices[filter];
    const struct cell waited = slice_sum(slice, filters->during);

    if (slice_is_blank(slice, filters->wait))
        return;
    put_string(out, "<h3>Waiting on ");
    put_text(out, filters->names.items[filter]);
    put_string(out, " <small>");
    put_value(out, waited);
    put_string(out, " \xc2\xb5s, ");
    put_percent(out, percent_of(waited, total));
    put_string(out, " of all time</small></h3>\n");
    if (cell_number(&waited).units)
        put_waiters(out, filters, slice, waited);
}

void put_threads(struct buffer *out, const struct chapter *chapter, const struct slice *slice)
{
    struct filter_rows filters = {0};

    if (!slice) {
        put_string(out, "<p class=\"note\">The input says nothing about threads.</p>\n");
        return;
    }

    const struct cell total = slice_sum(slice, 0);

    if (chapter->of[TABLE_FILTERS])
        filters_gather(&filters, chapter->of[TABLE_FILTERS]);
    if (filters.names.count)
        put_string(out, "<p class=\"note\">A filter's column is the part of the thread's own time "
                        "that it spent inside that filter.</p>\n");
    put_times(out, slice, &filters, total);
    for (size_t i = 0; i < filters.names.count; i++)
        put_waiting(out, &filters, i, total);
    filters_free(&filters);
}
