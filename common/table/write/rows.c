#include "table/write/rows.h"

#include "table/filter.h"
#include "table/group.h"
#include "table/ranking.h"
#include "table/write/table.h"

struct rows {
    const struct view *view;
    struct table *table;
    struct header header;
    struct filter filter;
    struct renamer renamer;
    struct group *merged; /* the renamed rows of a ranked view; else NULL */
    struct buffer labels; /* that they are merged by */
    struct ranking ranking;
    struct decimal total, sum;
    bool sum_is_total;
    struct buffer scratch;
};

static bool is_ranked(const struct view *view)
{
    return !(view->flags & (VIEW_SEQUENCE | VIEW_SORTED));
}

static bool is_label(const struct column *column)
{
    return column->role == ROLE_LABEL;
}

static void start_renaming(struct rows *rows)
{
    static const struct rename_settings none;

    renamer_open(&rows->renamer,
                 rows->view->flags & VIEW_RENAMED ? table_names(rows->table) : &none);
    if (!renamer_is_active(&rows->renamer) || !is_ranked(rows->view))
        return;
    put_columns(&rows->labels, &rows->header, ",", is_label);
    rows->merged = group_open(buffer_string(&rows->labels));
    group_begin_table(rows->merged, &rows->header, NULL);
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
    start_renaming(rows);
    rows->ranking = (struct ranking){&rows->header, table_settings(rows->table)->top, true,
                                     .sort = table_settings(rows->table)->sort};
    rows->sum_is_total = is_ranked(view) && rows->header.columns[0].role == ROLE_COST;
    table_use_header(rows->table, &rows->header);
    return rows;
}

void rows_set_total(struct rows *rows, struct decimal total)
{
    rows->total = total;
    rows->sum_is_total = false;
}

static void add_renamed(struct rows *rows, const struct cell *cells)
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

void rows_add(struct rows *rows, const struct cell *cells)
{
    const struct cell *renamed =
        rows->view->flags & VIEW_RENAMED ? rename_row(&rows->renamer, &rows->header, cells) : cells;

    if (rows->merged)
        group_add(rows->merged, renamed, cells);
    else
        add_renamed(rows, renamed);
}

static void add_merged(struct rows *rows)
{
    struct cell *cells = ecalloc(rows->header.count, sizeof *cells);

    for (size_t row = 0; row < group_row_count(rows->merged) && !group_has_failed(rows->merged);
         row++) {
        group_row(rows->merged, row, cells);
        add_renamed(rows, cells);
    }
    free(cells);
    group_close(rows->merged);
}

void rows_close(struct rows *rows)
{
    if (!rows)
        return;
    if (rows->merged)
        add_merged(rows);
    ranking_sort(&rows->ranking);
    for (size_t i = 0; i < rows->ranking.count; i++) {
        const struct ranked_row *row = &rows->ranking.rows[i];

        table_add(rows->table, row->cells, rows->header.count,
                  rows->sum_is_total ? rows->sum : row->total, &rows->scratch);
    }
    ranking_free(&rows->ranking);
    renamer_close(&rows->renamer);
    buffer_free(&rows->labels);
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
