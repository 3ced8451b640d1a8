#include "profile/load/table_kind.h"

#include "base/diag.h"
#include "text/lex.h"

/* The first that fits decides. */
static const struct {
    const char *columns, *first_column;
} marks[] = {
    [TABLE_META] = {"value", "key"},
    [TABLE_DIFF] = {"old new", "delta"},
    [TABLE_SNAPSHOTS] = {"time snapshot", "total_bytes"},
    [TABLE_FILTERS] = {"filter thread", NULL},
    [TABLE_STACKS] = {"stack", NULL},
    [TABLE_EVENTS] = {"action depth", NULL},
    [TABLE_TREE] = {"depth", NULL},
    [TABLE_CALLS] = {"caller callee", NULL},
    [TABLE_LOOPS] = {"length start_address", NULL},
    [TABLE_REGIONS] = {"start_address region", NULL},
    [TABLE_GRAPH] = {"index function", NULL},
    [TABLE_INSTRUCTIONS] = {"address", NULL},
    [TABLE_LINES] = {"line", NULL},
    [TABLE_FUNCTIONS] = {"function", NULL},
    [TABLE_FILES] = {"file", NULL},
    [TABLE_THREADS] = {"thread", NULL},
    [TABLE_OTHER] = {"", NULL},
};

static enum table_kind first_fit(const struct header *header, enum table_kind kind)
{
    while (!header_has(header, marks[kind].columns) ||
           (marks[kind].first_column && header_column(header, marks[kind].first_column) != 0))
        kind++;
    return kind;
}

enum table_kind table_kind(const struct header *header)
{
    return first_fit(header, TABLE_META);
}

enum table_kind table_subject(const struct header *header)
{
    return first_fit(header, TABLE_FILTERS);
}

bool table_rows_overlap(const struct header *header)
{
    return header_has(header, "depth") || header_has(header, "index") ||
           header_has(header, "filter");
}

static bool adds(const struct column *column)
{
    return column->role == ROLE_COST;
}

int table_cost(const struct header *header, const char *name, const char *place)
{
    const int cost = name ? header_cost(header, name) : header_main_cost(header);
    struct buffer costs = {0};

    if (cost != NO_COLUMN && adds(&header->columns[cost]))
        return cost;
    put_columns(&costs, header, ", ", adds);
    if (place)
        diag_error("%s: no cost %s that adds up; --cost can be %s", place,
                   name ? name : header->columns[cost].name,
                   costs.size ? buffer_string(&costs) : "nothing");
    buffer_free(&costs);
    return NO_COLUMN;
}

bool is_lasting_label(const struct column *column)
{
    return column->role == ROLE_LABEL &&
           !is_one_of(span_of(column->name), "source snapshot time time_unit kind tid");
}

bool is_first_view(struct buffer *first, const struct header *header, const char *place)
{
    struct buffer labels = {0};

    put_columns(&labels, header, " ", is_lasting_label);
    put_char(&labels, '\0');
    if (!first->size)
        buffer_set(first, buffer_span(&labels));

    const bool is_first = span_equal(buffer_span(first), buffer_span(&labels));

    if (!is_first && place)
        diag_warning(place, "left out a second view, with the labels %s", labels.data);
    buffer_free(&labels);
    return is_first;
}
