/* Which columns of the terminal table are shown, and how wide. Private to table/. */
#ifndef TABLE_WRITE_LAYOUT_H
#define TABLE_WRITE_LAYOUT_H

#include "table/header.h"

#include <stdint.h>

enum { COLUMN_GAP = 2, SHARE_WIDTH = sizeof "100.0%" - 1, GUTTER_WIDTH = 2 };

enum placement { PLACE_COLUMN, PLACE_CAPTION, PLACE_HEADING, PLACE_NOWHERE, PLACE_NO_ROOM };

struct column_layout {
    /* Measured from the rows. */
    size_t widest;
    size_t unit_width; /* of the longest unit after a number, which `widest` leaves out */
    int most_decimals;
    bool has_text, has_values, varies;
    struct buffer first; /* the first row's cell, packed */

    enum placement placement; /* the caller may have chosen a heading, or nowhere */
    size_t width;
};

struct layout {
    const struct header *header; /* borrowed, as is `sort` */
    const char *sort;            /* the columns of --sort, or NULL */
    struct column_layout *columns;
    uint64_t row_count;
    size_t subject; /* the column that the share and the chart follow */
    bool has_shares, has_gutter;
    bool has_bars;
    size_t longest_series; /* if there is any, the chart is a sparkline instead of a bar */

    size_t chart_width;
    int name_column; /* the text that matters most, or NO_COLUMN */
};

/* Places the measured columns in `screen_width` columns; 0 is a screen without an edge. */
void layout_fit(struct layout *layout, size_t screen_width);

#endif
