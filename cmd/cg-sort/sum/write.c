/* The last step of a summary: --show, --threshold and --sort. */
#include "cg-sort/sum/fold.h"
#include "cg-sort/sum/order.h"
#include "cg-sort/sum/views.h"

#include "base/diag.h"
#include "format/registry.h"
#include "table/write/rows.h"
#include "table/write/table.h"
#include "text/lex.h"

#include <math.h>

#define INCLUSIVE "incl_"

static void add_column(struct column_list *list, size_t column)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == column)
            return;
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = column;
}

static int find_prefixed(const struct header *header, const char *prefix, struct span name)
{
    struct buffer full = {0};

    put_string(&full, prefix);
    put_span(&full, name);

    const int column = header_find(header, buffer_span(&full));

    buffer_free(&full);
    return column;
}

/* Where there are only inclusive costs, an event's name stands for its own. */
static bool add_named(struct column_list *list, const struct header *header, const char *names,
                      const char *option)
{
    for (struct span rest = span_of(names); rest.size;) {
        const struct span name = lex_until(&rest, ',');
        int column = header_find(header, name);
        struct buffer known = {0};

        if (column != NO_COLUMN || (column = find_prefixed(header, INCLUSIVE, name)) != NO_COLUMN) {
            add_column(list, (size_t)column);
            continue;
        }
        put_header(&known, header, " ");
        diag_error("--%s: no column '%.*s'; there are %s", option, SPAN_QUOTE(name),
                   buffer_string(&known));
        buffer_free(&known);
        return false;
    }
    return true;
}

/* Showing some events of a profile shows their inclusive costs too, unless those were chosen. */
static void add_companions(struct column_list *shown, const struct header *header,
                           const char *names)
{
    const int calls = header_find(header, SPAN("calls"));
    const size_t count = shown->count;

    for (size_t i = 0; i < count && !strstr(names, INCLUSIVE); i++) {
        const int column =
            find_prefixed(header, INCLUSIVE, span_of(header->columns[shown->items[i]].name));

        if (column != NO_COLUMN)
            add_column(shown, (size_t)column);
    }
    if (calls > 0 && !strstr(names, INCLUSIVE))
        add_column(shown, (size_t)calls);
}

static bool choose_shown(const struct summary *summary, struct column_list *shown)
{
    const struct header *header = group_header(summary->group);
    const char *names = summary->choices->show;

    if (names && summary->is_from_profiles && strcmp(header->columns[0].name, "calls") == 0 &&
        !list_has(names, "calls"))
        add_column(shown, 0);
    if (names && !add_named(shown, header, names, "show"))
        return false;
    if (names && summary->is_from_profiles)
        add_companions(shown, header, names);
    for (size_t i = names ? group_cost_count(summary->group) : 0; i < header->count; i++)
        add_column(shown, i);
    return shown->items != NULL;
}

/* What a cost is a share of: for an inclusive one, the total of the cost that it includes. */
static double whole_of(const struct summary *summary, size_t column)
{
    const struct header *header = group_header(summary->group);
    struct span name = span_of(header->columns[column].name);
    int own = (int)column;
    double largest = 0;

    if (header->columns[column].role == ROLE_INCLUSIVE && lex_literal(&name, INCLUSIVE))
        own = header_cost(header, name.data);
    if (own != NO_COLUMN && header->columns[own].role == ROLE_COST)
        return summary_total(summary, (size_t)own);
    for (size_t row = 0; row < group_row_count(summary->group); row++) {
        const struct cell cost = group_cost(summary->group, row, column);
        const double magnitude = fabs(decimal_to_double(cell_number(&cost)));

        largest = magnitude > largest ? magnitude : largest;
    }
    return largest;
}

/* The threshold is about the first cost that is sorted by, or else shown. */
static size_t select_rows(const struct summary *summary, const struct column_list *keys,
                          size_t first_shown, uint32_t *rows)
{
    const size_t width = group_cost_count(summary->group);
    size_t column = first_shown, count = 0;

    for (size_t i = keys->count; i-- > 0;)
        column = keys->items[i] < width ? keys->items[i] : column;

    const bool has_cutoff = summary->choices->threshold > 0 && column < width;
    const double cutoff =
        has_cutoff ? summary->choices->threshold * fabs(whole_of(summary, column)) / 100 : 0;

    for (uint32_t row = 0; row < group_row_count(summary->group); row++) {
        const struct cell cost =
            has_cutoff ? group_cost(summary->group, row, column) : cell_empty();

        if (fabs(decimal_to_double(cell_number(&cost))) >= cutoff)
            rows[count++] = row;
    }
    return count;
}

static int most_decimals(const struct group *group, size_t column)
{
    int most = 0;

    for (size_t row = 0; row < group_row_count(group); row++) {
        const struct cell cost = group_cost(group, row, column);

        most = cell_number(&cost).scale > most ? cost.number.scale : most;
    }
    return most;
}

/* Shares and bars follow the first cost that is sorted by, if it is shown. */
static void choose_subject(struct rows *rows, const struct summary *summary,
                           const struct column_list *shown, const struct column_list *keys)
{
    const struct header *all = group_header(summary->group);

    for (size_t key = keys->count; key-- > 0 && summary->choices->sort;)
        for (size_t i = 0; i < shown->count; i++)
            if (shown->items[i] == keys->items[key] &&
                all->columns[keys->items[key]].role < ROLE_RATIO &&
                (i || list_has(summary->choices->sort, all->columns[keys->items[key]].name)))
                rows_set_subject(rows, i);
}

static struct rows *open_rows(const struct summary *summary, const struct column_list *shown)
{
    const struct header *all = group_header(summary->group);
    struct header header = {0};

    for (size_t i = 0; i < shown->count; i++) {
        header_add(&header, span_of(all->columns[shown->items[i]].name));
        header.columns[i].role = all->columns[shown->items[i]].role;
    }

    struct rows *rows = rows_open(summary->view, &header);

    header_free(&header);
    return rows;
}

/* A consumer that asks for every view gets only the costliest lines. */
static bool is_capped(const struct summary *summary)
{
    return summary->settings->wants_everything && !summary->choices->has_view &&
           summary->view == &views[LINES];
}

static void write_rows(struct summary *summary, const struct column_list *shown,
                       const struct column_list *keys)
{
    const struct group *group = summary->group;
    uint32_t *order = ecalloc(group_row_count(group), sizeof *order);
    const size_t count = select_rows(summary, keys, shown->items[0], order);
    struct cell *all = ecalloc(group_header(group)->count, sizeof *all);
    struct cell *cells = ecalloc(shown->count, sizeof *cells);
    struct rows *rows = open_rows(summary, shown);
    const uint64_t top =
        is_capped(summary) ? MOST_LINES_OF_EVERYTHING : summary->settings->tables.top;

    choose_subject(rows, summary, shown, keys);

    const size_t subject = shown->items[rows_subject(rows)];
    const bool has_shares = table_format() == AS_TERMINAL && subject < group_cost_count(group);
    const int decimals = has_shares ? most_decimals(group, subject) : 0;

    if (has_shares)
        summary_sum_reports(summary, subject);
    order_rows(group, keys, order, count, top);
    for (size_t i = 0; i < count && i < top; i++) {
        struct decimal total;

        group_row(group, order[i], all);
        if (has_shares &&
            decimal_from_double(&total, summary_report_total(summary, all, subject), decimals))
            rows_set_total_of(rows, rows_subject(rows), total);
        for (size_t column = 0; column < shown->count; column++)
            cells[column] = all[shown->items[column]];
        rows_add(rows, cells);
    }
    rows_close(rows);
    free(order);
    free(all);
    free(cells);
}

static void fold(struct summary *summary)
{
    struct group *whole = summary->group;

    if (group_cost_count(whole) && header_find(group_header(whole), SPAN("stack")) != NO_COLUMN) {
        summary->group = fold_stacks(whole, summary->by.size ? buffer_string(&summary->by) : NULL,
                                     &summary->settings->stacks);
        group_close(whole);
    }
}

void summary_write(struct summary *summary)
{
    const char *sort = summary->choices->sort;
    struct column_list shown = {0}, keys = {0};

    if (!summary->group || group_has_failed(summary->group) || !group_header(summary->group)->count)
        return;
    if (summary->settings->stacks.min_share > 0 || summary->settings->stacks.max_depth)
        fold(summary);
    if (summary->group && choose_shown(summary, &shown) &&
        (!sort || add_named(&keys, group_header(summary->group), sort, "sort"))) {
        const int inclusive = header_inclusive(group_header(summary->group), NULL);

        if (is_capped(summary) && inclusive != NO_COLUMN)
            add_column(&keys, (size_t)inclusive);
        add_column(&keys, shown.items[0]);
        write_rows(summary, &shown, &keys);
    }
    free(shown.items);
    free(keys.items);
}
