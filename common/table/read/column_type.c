#include "table/read/column_type.h"

#include "table/read/field_value.h"
#include "table/read/fields.h"

void votes_add(struct column_votes *votes, struct span field)
{
    struct cell cell;

    if (field_content(field).size == 0)
        return;
    if (!looks_like_number(field_content(field))) {
        votes->texts++;
        return;
    }
    votes->numbers++;
    if (decode_number(field, &cell) && cell.kind == CELL_NUMBER) {
        votes->pointed += may_have_thousands_point(&cell);
        votes->small += cell.number.scale == 0 && count_magnitude(cell.number.units) < 1000;
        votes->zeros += cell.number.scale == 0 && cell.number.units == 0;
    }
}

/* Events and microseconds are whole numbers, unless a user has scaled them. */
static bool is_ambiguous(const struct column_votes *votes, const struct column *column)
{
    const bool is_unknown = column->meaning == MEANS_UNKNOWN;
    const bool is_event = is_unknown && column->name[0] >= 'A' && column->name[0] <= 'Z';

    return (is_unknown || span_ends(span_of(column->name), "_us")) && votes->pointed &&
           votes->pointed + votes->small == votes->numbers && (votes->small || is_event);
}

void votes_judge(const struct column_votes *votes, struct column *column, bool is_first,
                 struct input *in)
{
    /* One bad value does not turn the main cost into a label. */
    if (column->meaning == MEANS_UNKNOWN && votes->texts > (is_first ? votes->numbers * 2 : 0))
        column->role = ROLE_LABEL;
    else if (column->role == ROLE_LABEL || !is_ambiguous(votes, column))
        return;
    else if (votes->small > votes->zeros) /* then even the order of the rows is in doubt */
        input_error_at(in, 0,
                       "column %s may have thousands points, as in 1.234 beside 12; remove them, "
                       "or give every number decimals",
                       column->name);
    else
        input_note(in, 0, "column %s may have thousands points, which are read as decimal points",
                   column->name);
}
