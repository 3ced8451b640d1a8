#include "table/ranking.h"

#include "text/lex.h"
#include "text/number.h"

enum { SLACK_ROWS = 1024 };

int compare_for_sort(const struct cell *a, const struct cell *b, enum column_role role)
{
    if (role != ROLE_LABEL)
        return decimal_compare_magnitude(cell_number(b), cell_number(a));
    return cell_has_text(a) && cell_has_text(b) ? compare_naturally(a->text, b->text)
                                                : cell_compare(a, b);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct ranking *ranking = context;
    const struct ranked_row *a = first, *b = second;
    int order = 0;

    for (const int *key = ranking->keys; !order && key < ranking->keys + ranking->key_count; key++)
        order =
            compare_for_sort(&a->cells[*key], &b->cells[*key], ranking->header->columns[*key].role);
    order = order ? order : decimal_compare_magnitude(b->cost, a->cost);

    for (size_t i = 0; !order && ranking->ties_by_labels && i < ranking->header->count; i++)
        if (ranking->header->columns[i].role == ROLE_LABEL)
            order = cell_compare(&a->cells[i], &b->cells[i]);
    return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static void find_keys(struct ranking *ranking)
{
    ranking->key_count = 0;
    for (struct span rest = span_of(ranking->sort);
         rest.size && ranking->key_count < MOST_SORT_KEYS;) {
        ranking->keys[ranking->key_count] = header_find(ranking->header, lex_until(&rest, ','));
        ranking->key_count += ranking->keys[ranking->key_count] != NO_COLUMN;
    }
}

void ranking_sort(struct ranking *ranking)
{
    if (ranking->sort)
        find_keys(ranking);
    if (ranking->count)
        qsort_r(ranking->rows, ranking->count, sizeof *ranking->rows, compare_rows, ranking);
    if (ranking->count > ranking->limit)
        ranking->count = (size_t)ranking->limit;
}

/* Text equal to that in the `previous` row, such as the source, is shared with it. */
static struct cell *copy_cells(struct ranking *ranking, const struct cell *cells,
                               const struct ranked_row *previous)
{
    const size_t count = ranking->header->count + ranking->note_count;
    struct cell *copy = arena_allocate(&ranking->arena, count * sizeof *copy);

    for (size_t i = 0; i < count; i++) {
        copy[i] = cells[i];
        if (!cell_has_text(&cells[i]))
            continue;
        if (previous && cell_has_text(&previous->cells[i]) &&
            span_equal(previous->cells[i].text, cells[i].text))
            copy[i].text = previous->cells[i].text;
        else
            copy[i].text = arena_copy(&ranking->arena, cells[i].text);
    }
    return copy;
}

static void drop_surplus(struct ranking *ranking)
{
    struct arena old = ranking->arena;

    ranking_sort(ranking);
    ranking->arena = (struct arena){0};
    for (size_t i = 0; i < ranking->count; i++)
        ranking->rows[i].cells = copy_cells(ranking, ranking->rows[i].cells, NULL);
    arena_free(&old);
    ranking->is_full = !ranking->sort;
}

void ranking_add(struct ranking *ranking, const struct cell *cells, struct decimal total)
{
    const struct decimal cost = cell_number(&cells[0]);

    if (ranking->limit == 0 ||
        (ranking->is_full &&
         decimal_compare_magnitude(cost, ranking->rows[ranking->limit - 1].cost) < 0))
        return;
    RESERVE(ranking->rows, ranking->capacity, ranking->count + 1);

    struct ranked_row *row = &ranking->rows[ranking->count];

    *row = (struct ranked_row){cost, total,
                               copy_cells(ranking, cells, ranking->count ? row - 1 : NULL),
                               ranking->arrivals++};
    if (++ranking->count > SLACK_ROWS && (ranking->count - SLACK_ROWS) / 2 > ranking->limit)
        drop_surplus(ranking);
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->rows);
    arena_free(&ranking->arena);
}
