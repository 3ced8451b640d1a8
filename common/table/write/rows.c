#include "table/write/rows.h"

#include "table/filter.h"
#include "table/group.h"
#include "table/ranking.h"
#include "table/write/table.h"
#include "table/write/writer.h"
#include "text/lex.h"
#include "text/measure.h"
#include "text/number.h"

struct rows {
    const struct view *view;
    struct table *table;
    struct header header;
    struct filter filter;
    struct renamer renamer;
    struct group *merged; /* the renamed rows of a ranked view; else NULL */
    struct ranking ranking;
    struct decimal total, sum;
    size_t subject;
    int summed; /* the column whose sum is the total, or NO_COLUMN */
    struct cell notes[NOTE_COUNT];
    struct cell *noted; /* a row and its notes; NULL if the format has none */
    struct buffer scratch;
    struct {
        int column;    /* NO_COLUMN unless stacks are shortened */
        size_t shared; /* with the last stack that was written */
        struct cell *row;
        struct buffer text;
    } stack;
};

static bool is_ranked(const struct view *view)
{
    return !(view->flags & (VIEW_SEQUENCE | VIEW_SORTED));
}

static void start_renaming(struct rows *rows)
{
    static const struct rename_settings none;

    renamer_open(&rows->renamer, rows->view->flags & VIEW_RENAMED ? tables_setup()->names : &none);
    if (!renamer_is_active(&rows->renamer) || !is_ranked(rows->view))
        return;
    rows->merged = group_open(GROUP_BY_ALL);
    group_begin_table(rows->merged, &rows->header, NULL);
}

static size_t find_subject(const struct header *header, const char *sort)
{
    const int inclusive = header_inclusive(header, NULL);

    for (struct span rest = span_of(sort ? sort : ""); rest.size;) {
        const int key = header_find(header, lex_until(&rest, ','));

        if (key != NO_COLUMN && header->columns[key].role != ROLE_LABEL &&
            (header->columns[key].role != ROLE_RATIO || has_unit(header->columns[key].name)))
            return (size_t)key;
    }
    return inclusive != NO_COLUMN && header_has(header, "callee") ? (size_t)inclusive : 0;
}

size_t rows_subject(const struct rows *rows)
{
    return rows->subject;
}

void rows_set_subject(struct rows *rows, size_t column)
{
    const struct column *columns = rows->header.columns;

    rows->subject = column;
    rows->notes[NOTE_SUBJECT] = cell_count((int64_t)column);
    rows->summed = NO_COLUMN;
    for (size_t i = 0; i < rows->header.count && is_ranked(rows->view); i++)
        if (columns[i].role == ROLE_COST && is_same_cost(columns[i].name, columns[column].name))
            rows->summed = (int)i;
}

struct rows *rows_open(const struct view *view, const struct header *header)
{
    if (!view_is_chosen(view))
        return NULL;

    const struct table_settings *settings = tables_setup()->settings;
    struct rows *rows = ecalloc(1, sizeof *rows);

    rows->view = view;
    rows->table = table_of(view);
    if (header)
        rows->header = header_copy(header);
    else
        header_add_all(&rows->header, view->columns);
    if (!(view->flags & VIEW_FILTERED))
        filter_open(&rows->filter, tables_setup()->filter, &rows->header);
    start_renaming(rows);
    rows->ranking = (struct ranking){&rows->header, settings->top, true, .sort = settings->sort,
                                     .note_count = note_count(table_format())};
    if (rows->ranking.note_count)
        rows->noted = ecalloc(rows->header.count + NOTE_COUNT, sizeof *rows->noted);
    rows->stack.column =
        settings->shortens_stacks ? header_column(&rows->header, "stack") : NO_COLUMN;
    if (rows->stack.column != NO_COLUMN)
        rows->stack.row = ecalloc(rows->header.count + NOTE_COUNT, sizeof *rows->stack.row);
    rows_set_subject(rows, find_subject(&rows->header, rows->ranking.sort));
    table_use_header(rows->table, &rows->header);
    return rows;
}

void rows_set_total_of(struct rows *rows, size_t column, struct decimal total)
{
    const struct column *columns = rows->header.columns;

    if (rows->noted && is_same_cost(columns[column].name, columns[rows->subject].name))
        rows->total = total;
    rows->summed = NO_COLUMN;
}

void rows_set_total(struct rows *rows, struct decimal total)
{
    rows_set_total_of(rows, 0, total);
}

void rows_set_cost(struct rows *rows, const char *name)
{
    rows->notes[NOTE_COST] = cell_string(name);
}

void rows_mark_next(struct rows *rows, const char *reason)
{
    rows->notes[NOTE_MARK] = cell_string(reason);
}

void rows_set_series(struct rows *rows, const double *points, size_t count)
{
    if (table_format() == AS_TERMINAL)
        rows->notes[NOTE_SERIES] =
            cell_text((struct span){(const char *)points, count * sizeof *points});
}

static size_t cell_count_with_notes(const struct rows *rows)
{
    return rows->header.count + rows->ranking.note_count;
}

/* As SHARED:REST. In full, a recursion's stacks would grow with the square of its depth. */
static const struct cell *shorten_stack(struct rows *rows, const struct cell *cells)
{
    struct buffer *text = &rows->stack.text;

    text->size = 0;
    put_integer(text, (int64_t)rows->stack.shared, 0);
    put_char(text, ':');
    put_span(text, span_drop(cell_text_at(cells, rows->stack.column), rows->stack.shared));
    memcpy(rows->stack.row, cells, cell_count_with_notes(rows) * sizeof *cells);
    rows->stack.row[rows->stack.column] = cell_stack(buffer_span(text));
    rows->stack.shared = SIZE_MAX;
    return rows->stack.row;
}

static void add_renamed(struct rows *rows, const struct cell *cells)
{
    if (rows->noted) {
        if (rows->summed != NO_COLUMN &&
            !decimal_add(&rows->sum, cell_number(&cells[rows->summed])))
            rows->summed = NO_COLUMN;
        cells = memcpy(rows->noted, cells, rows->header.count * sizeof *cells);
        memcpy(rows->noted + rows->header.count, rows->notes, sizeof rows->notes);
        rows->notes[NOTE_MARK] = rows->notes[NOTE_SERIES] = cell_empty();
    }
    if (rows->filter.is_active && !filter_keeps(&rows->filter, cells))
        return;
    if (rows->stack.column != NO_COLUMN)
        cells = shorten_stack(rows, cells);
    if (is_ranked(rows->view))
        ranking_add(&rows->ranking, cells, rows->total);
    else
        table_add(rows->table, cells, cell_count_with_notes(rows), rows->total, &rows->scratch);
}

void rows_add(struct rows *rows, const struct cell *cells)
{
    rows_add_stack(rows, cells, 0);
}

void rows_add_stack(struct rows *rows, const struct cell *cells, size_t shared)
{
    const struct cell *renamed =
        rows->view->flags & VIEW_RENAMED ? rename_row(&rows->renamer, &rows->header, cells) : cells;

    if (shared < rows->stack.shared)
        rows->stack.shared = shared;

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
        rows->stack.shared = 0;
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

        table_add(rows->table, row->cells, cell_count_with_notes(rows),
                  rows->summed != NO_COLUMN ? rows->sum : row->total, &rows->scratch);
    }
    ranking_free(&rows->ranking);
    renamer_close(&rows->renamer);
    filter_close(&rows->filter);
    header_free(&rows->header);
    buffer_free(&rows->scratch);
    buffer_free(&rows->stack.text);
    free(rows->stack.row);
    free(rows->noted);
    free(rows);
}

void rows_add_meta(struct rows *meta, const char *key, struct cell value, struct span source)
{
    if (meta && value.kind != CELL_EMPTY)
        rows_add(meta, (const struct cell[]){cell_string(key), value, cell_text(source)});
}
