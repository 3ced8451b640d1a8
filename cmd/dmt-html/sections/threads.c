/* Threads, with the time that those of a trace spent inside and waiting on each filter. */
#include "dmt-html/sections/sections.h"

struct filter_rows {
    int wait, exec, during;
    struct names names;
    struct slice *slices; /* by filter */
    size_t capacity;
    struct pairs keys; /* a filter and a thread's id */
    struct slice by_key;
};

static uint32_t tid_of(const struct cell *row, int column)
{
    return (uint32_t)cell_number(&row[column]).units;
}

static void filters_gather(struct filter_rows *filters, const struct slice *slice)
{
    const int name = slice_column(slice, "filter"), tid = slice_column(slice, "tid");

    filters->wait = slice_column(slice, "wait_us");
    filters->exec = slice_column(slice, "exec_us");
    filters->during = slice_column(slice, "during_us");
    for (size_t i = 0; i < slice->count; i++) {
        const struct cell *row = slice->rows[i];
        const size_t known = filters->names.count;
        const uint32_t filter = names_add(&filters->names, cell_text_at(row, name));

        RESERVE(filters->slices, filters->capacity, filters->names.count);
        if (filter == known)
            filters->slices[filter] = (struct slice){.sheet = slice->sheet};
        slice_add(&filters->slices[filter], row);
        if (pairs_add(&filters->keys, filter, tid_of(row, tid)) == filters->by_key.count)
            slice_add(&filters->by_key, row);
    }
}

static void filters_free(struct filter_rows *filters)
{
    for (size_t i = 0; i < filters->names.count; i++)
        free(filters->slices[i].rows);
    free(filters->slices);
    free(filters->by_key.rows);
    names_free(&filters->names);
    pairs_free(&filters->keys);
}

static struct cell time_inside(const struct filter_rows *filters, uint32_t filter, uint32_t tid)
{
    const uint32_t key = pairs_find(&filters->keys, filter, tid);

    return key == NO_ID ? cell_empty() : filters->by_key.rows[key][filters->exec];
}

static void put_thread_name(struct page_writer *page, const struct slice *slice,
                            const struct cell *row)
{
    const struct cell tid = row[slice_column(slice, "tid")],
                      name = row[slice_column(slice, "thread")];
    const struct page_scope *scope = chapter_find_scope(page->chapter, name.kind ? name : tid);

    put_string(page->out, "<td>");
    put_cell(page->out, &tid, ESCAPE_MARKUP);
    put_string(page->out, "<td class=\"name\">");
    if (scope)
        open_scope_link(page, "scope", scope);
    put_cell(page->out, scope && !name.kind ? &tid : &name, ESCAPE_MARKUP);
    put_string(page->out, scope ? "</a>" : "");
}

static void put_thread_headings(struct list *list)
{
    list_column_heading(list, "tid", NULL);
    list_column_heading(list, "thread", "name");
}

static void put_times(struct page_writer *page, const struct slice *threads,
                      const struct filter_rows *filters, struct cell total)
{
    const int tid = slice_column(threads, "tid");
    struct list list = {.page = page};
    struct cell so_far = cell_count(0);

    list_column_heading(&list, page->chapter->is_trace ? "time_us" : slice_cost(threads), NULL);
    list_heading(&list, SPAN("Share"), NULL);
    list_heading(&list, SPAN("Cumulative"), NULL);
    for (size_t i = 0; i < filters->names.count; i++)
        list_heading(&list, filters->names.items[i], NULL);
    put_thread_headings(&list);
    for (size_t i = 0; i < threads->count; i++) {
        const struct cell *row = threads->rows[i];

        if (!list_row(&list))
            continue;
        sum_add(&so_far, *row);
        put_string(page->out, "<tr>");
        put_value_field(page->out, *row);
        put_share_field(page->out, percent_of(*row, total));
        put_percent_field(page->out, percent_of(so_far, total));
        for (uint32_t filter = 0; filter < filters->names.count; filter++)
            put_percent_field(page->out,
                              percent_of(time_inside(filters, filter, tid_of(row, tid)), *row));
        put_thread_name(page, threads, row);
    }
    list_close(&list);
}

static void put_waiters(struct page_writer *page, const struct filter_rows *filters,
                        const struct slice *slice, struct cell waited)
{
    struct list list = {.page = page};

    list_heading(&list, SPAN("Waited \xc2\xb5s"), NULL);
    list_heading(&list, SPAN("Of the waiting"), NULL);
    list_heading(&list, SPAN("Ran meanwhile"), NULL);
    put_thread_headings(&list);
    for (size_t i = 0; i < slice->count; i++) {
        const struct cell *row = slice->rows[i];

        if (!list_row(&list))
            continue;
        put_string(page->out, "<tr>");
        put_value_field(page->out, row[filters->wait]);
        put_share_field(page->out, percent_of(row[filters->wait], waited));
        put_share_field(page->out, percent_of(row[filters->during], waited));
        put_thread_name(page, slice, row);
    }
    list_close(&list);
}

static void put_waiting(struct page_writer *page, const struct filter_rows *filters, size_t filter,
                        struct cell total)
{
    const struct slice *slice = &filters->slices[filter];
    const struct cell waited = slice_sum(slice, filters->during);

    if (slice_is_blank(slice, filters->wait))
        return;
    put_string(page->out, "<h3>Waiting on ");
    put_text(page->out, filters->names.items[filter]);
    put_string(page->out, " <small>");
    put_value(page->out, waited);
    put_string(page->out, " \xc2\xb5s, ");
    put_percent(page->out, percent_of(waited, total));
    put_string(page->out, " of all time</small></h3>\n");
    if (cell_number(&waited).units)
        put_waiters(page, filters, slice, waited);
}

void put_threads(struct page_writer *page, const struct slice *slice)
{
    struct filter_rows filters = {0};

    if (!slice) {
        put_string(page->out, "<p class=\"note\">The input says nothing about threads.</p>\n");
        return;
    }

    const struct cell total = slice_sum(slice, 0);

    if (page->chapter->of[TABLE_FILTERS])
        filters_gather(&filters, page->chapter->of[TABLE_FILTERS]);
    if (filters.names.count)
        put_string(page->out,
                   "<p class=\"note\">A filter's column is the part of the thread's own time "
                   "that it spent inside that filter.</p>\n");
    put_times(page, slice, &filters, total);
    for (size_t i = 0; i < filters.names.count; i++)
        put_waiting(page, &filters, i, total);
    filters_free(&filters);
}
