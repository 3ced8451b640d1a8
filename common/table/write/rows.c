#include "table/write/rows.h"

#include "table/filter.h"
#include "table/ranking.h"
#include "table/write/table.h"

struct rows {
    const struct view *view;
    struct table *table;
    struct header header;
    struct filter filter;
    struct ranking ranking;
    struct decimal total, sum;
    bool sum_is_total;
    struct buffer scratch;
};

static bool is_ranked(const struct view *view)
{
    return !(view->flags & (VIEW_SEQUENCE | VIEW_SORTED));
}

struct rows *rows_open(const struct view *view, const struct header *header)
{
    if (!view_is_chosen(view))
        return NULL;

    struct rows *rows = ecalloc(1, sizeof *rows);

    rows->view = view;
    rows->table = table_of(view);
    if (header)
        rows->header = header_copy(header);
    else
        header_add_all(&rows->header, view->columns);
    if (!(view->flags & VIEW_FILTERED))
        filter_open(&rows->filter, table_filter(rows->table), &rows->header);
    rows->ranking = (struct ranking){
        .header = &rows->header, .limit = table_top(rows->table), .ties_by_labels = true};
    rows->sum_is_total = is_ranked(view) && rows->header.columns[0].role == ROLE_COST;
    table_use_header(rows->table, &rows->header);
    return rows;
}

void rows_set_total(struct rows *rows, struct decimal total)
{
    rows->total = total;
    rows->sum_is_total = false;
}

void rows_add(struct rows *rows, const struct cell *cells)
{
    if (rows->sum_is_total)
        rows->sum_is_total = decimal_add(&rows->sum, cell_number(&cells[0]));
    if (rows->filter.is_active && !filter_keeps(&rows->filter, cells))
        return;
    if (is_ranked(rows->view))
        ranking_add(&rows->ranking, cells, rows->total);
    else
        table_add(rows->table, cells, rows->header.count, rows->total, &rows->scratch);
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    ranking_sort(&rows->ranking);
    for (size_t i = 0; i < rows->ranking.count; i++) {
        const struct ranked_row *row = &rows->ranking.rows[i];

        table_add(rows->table, row->cells, rows->header.count,
                  rows->sum_is_total ? rows->sum : row->total, &rows->scratch);
    }
    ranking_free(&rows->ranking);
    filter_close(&rows->filter);
    header_free(&rows->header);
    buffer_free(&rows->scratch);
    free(rows);
}

void rows_add_meta(struct rows *meta, const char *key, struct cell value, struct span source)
{
    if (meta && value.kind != CELL_EMPTY)
        rows_add(meta, (const struct cell[]){cell_string(key), value, cell_text(source)});
}
