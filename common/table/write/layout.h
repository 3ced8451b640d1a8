/* Which columns of the terminal table are shown, and how wide. Private to table/. */
#ifndef TABLE_WRITE_LAYOUT_H
#define TABLE_WRITE_LAYOUT_H

#include "table/header.h"

#include <stdint.h>

enum { COLUMN_GAP = 2, SHARE_WIDTH = sizeof "100.0%" - 1 };

enum placement { PLACE_COLUMN, PLACE_CAPTION, PLACE_NOWHERE, PLACE_NO_ROOM };

struct column_layout {
    /* Measured from the rows. */
    size_t widest;
    int most_decimals;
    bool has_text, has_values, varies;
    struct buffer first; /* the first row's cell, packed */

    enum placement placement;
    size_t width;
};

struct layout {
    struct column_layout *columns;
    uint64_t row_count;
    bool has_shares, has_bars;
    size_t bar_width;
    int name_column; /* the text that matters most, or NO_COLUMN */
};

/* Places the measured columns in `screen_width` columns; 0 is a screen without an edge. */
void layout_fit(struct layout *layout, const struct header *header, size_t screen_width);

#endif
