#include "table/write/layout.h"

enum {
    NARROWEST_BAR = 4,
    NARROW_BAR = 6,
    WIDE_BAR = 20,
    NARROWEST_NAME = 16,
    COMFORTABLE_NAME = 30,
    NARROWEST_TEXT = 12,
    NAME_WEIGHT = 4, /* columns that the name gains for each one that other text does */
};

static int find_name_column(const struct header *header)
{
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].meaning == MEANS_STACK ||
            span_is(span_of(header->columns[i].name), "instruction"))
            return (int)i;
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].meaning == MEANS_FUNCTION ||
            span_is(span_of(header->columns[i].name), "value"))
            return (int)i;
    return NO_COLUMN;
}

static bool is_name(const struct layout *layout, const struct header *header, size_t i)
{
    return layout->name_column != NO_COLUMN &&
           ((int)i == layout->name_column ||
            (header->columns[i].meaning == MEANS_FUNCTION &&
             header->columns[layout->name_column].meaning == MEANS_FUNCTION));
}

static enum placement place(const struct layout *layout, const struct header *header, size_t i)
{
    const struct column_layout *column = &layout->columns[i];

    if (i == 0 || layout->row_count == 0 || is_name(layout, header, i))
        return PLACE_COLUMN;
    if (!column->has_values)
        return PLACE_NOWHERE;
    if (layout->row_count == 1)
        return span_is(span_of(header->columns[i].name), "source") ? PLACE_CAPTION : PLACE_COLUMN;
    return column->varies ? PLACE_COLUMN : PLACE_CAPTION;
}

static size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

static size_t natural_width(const struct layout *layout, const struct header *header, size_t i)
{
    const size_t title = strlen(header->columns[i].name);

    return layout->columns[i].widest > title ? layout->columns[i].widest : title;
}

static size_t used_width(const struct layout *layout, const struct header *header)
{
    size_t used = (layout->has_shares ? SHARE_WIDTH + 1 : 0) +
                  (layout->bar_width ? layout->bar_width + 1 : 0);

    for (size_t i = 0; i < header->count; i++)
        if (layout->columns[i].placement == PLACE_COLUMN)
            used += layout->columns[i].width + (i ? COLUMN_GAP : 0);
    return used;
}

/* Gives up lesser text from the right, then the bar, then the names' room. Numbers all stay. */
static void shrink(struct layout *layout, const struct header *header, size_t screen_width)
{
    for (size_t i = header->count; i-- > 1 && used_width(layout, header) > screen_width;) {
        struct column_layout *column = &layout->columns[i];

        if (column->placement == PLACE_COLUMN && layout->name_column != NO_COLUMN &&
            (column->has_text || header->columns[i].meaning == MEANS_ADDRESS) &&
            !is_name(layout, header, i) && !span_is(span_of(header->columns[i].name), "source"))
            column->placement = PLACE_NO_ROOM;
    }
    while (layout->bar_width && used_width(layout, header) > screen_width)
        layout->bar_width = layout->bar_width > NARROWEST_BAR ? layout->bar_width - 1 : 0;
    for (size_t i = 0; i < header->count && used_width(layout, header) > screen_width; i++)
        if (is_name(layout, header, i))
            layout->columns[i].width = at_most(layout->columns[i].width, NARROWEST_NAME);
}

/* Deals the spare columns out in rounds, to whatever is still narrower than it would like. */
static void widen(struct layout *layout, const struct header *header, size_t spare)
{
    for (size_t before = 0; spare && spare != before;) {
        before = spare;
        for (size_t i = 0; i < header->count; i++) {
            struct column_layout *column = &layout->columns[i];
            const size_t share = at_most(is_name(layout, header, i) ? NAME_WEIGHT : 1, spare);
            const size_t gain = at_most(share, natural_width(layout, header, i) - column->width);

            if (column->placement == PLACE_COLUMN) {
                column->width += gain;
                spare -= gain;
            }
        }
        if (spare && layout->bar_width && layout->bar_width < WIDE_BAR) {
            layout->bar_width++;
            spare--;
        }
    }
}

void layout_fit(struct layout *layout, const struct header *header, size_t screen_width)
{
    layout->name_column = find_name_column(header);
    layout->bar_width = layout->has_bars ? (screen_width ? NARROW_BAR : WIDE_BAR) : 0;
    for (size_t i = 0; i < header->count; i++) {
        struct column_layout *column = &layout->columns[i];

        column->placement = place(layout, header, i);
        column->width = natural_width(layout, header, i);
        if (screen_width && column->has_text)
            column->width = at_most(column->width,
                                    is_name(layout, header, i) ? COMFORTABLE_NAME : NARROWEST_TEXT);
    }
    if (screen_width == 0)
        return;
    shrink(layout, header, screen_width);
    if (used_width(layout, header) < screen_width)
        widen(layout, header, screen_width - used_width(layout, header));
}
