/* What a table's first rows say about one of its columns. Private to table/. */
#ifndef TABLE_READ_COLUMN_TYPE_H
#define TABLE_READ_COLUMN_TYPE_H

#include "io/input.h"
#include "table/cell.h"
#include "table/header.h"

/* Starts zeroed. */
struct column_votes {
    size_t texts, numbers;
    size_t small, pointed; /* numbers such as 12, and such as 1.234 */
    size_t zeros;          /* among the small */
};

static inline bool may_have_thousands_point(const struct cell *cell)
{
    return cell_number(cell).scale == 3 && count_magnitude(cell->number.units) >= 1000 &&
           count_magnitude(cell->number.units) < 1000000;
}

void votes_add(struct column_votes *votes, struct span field);

/* Makes a user's column of text a label, and says in `in` if its numbers are ambiguous. */
void votes_judge(const struct column_votes *votes, struct column *column, bool is_first,
                 struct input *in);

#endif
