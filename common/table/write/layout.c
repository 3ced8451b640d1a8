#include "table/write/layout.h"

#include "base/memory.h"
#include "text/lex.h"
#include "text/measure.h"

enum {
    NARROWEST_BAR = 4,
    NARROW_BAR = 6,
    WIDE_BAR = 20,
    NARROWEST_SERIES = 8,
    NARROW_SERIES = 12,
    WIDE_SERIES = 32,
    NARROW_TEXT = 14,
    NAME_WEIGHT = 4, /* columns that the name gains for each one that other text does */
};

/* In the order in which they make room for the name. */
enum rank { MINOR_LABEL, MINOR_NUMBER, USEFUL, IDENTIFYING, INDISPENSABLE };

static size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

static bool is_called(const struct layout *layout, size_t i, const char *names)
{
    return is_one_of(span_of(layout->header->columns[i].name), names);
}

static int find_name_column(const struct layout *layout)
{
    static const char *const names[] = {"stack instruction text", "function caller callee value"};

    for (size_t choice = 0; choice <= COUNT_OF(names); choice++)
        for (size_t i = 0; i < layout->header->count; i++)
            if (layout->columns[i].placement == PLACE_COLUMN && layout->columns[i].has_text &&
                (choice < COUNT_OF(names) ? is_called(layout, i, names[choice])
                                          : layout->columns[i].varies))
                return (int)i;
    return NO_COLUMN;
}

/* A call has two. */
static bool is_name(const struct layout *layout, size_t i)
{
    const int name = layout->name_column;

    return (int)i == name || (name != NO_COLUMN && is_called(layout, (size_t)name, "caller") &&
                              is_called(layout, i, "callee"));
}

static enum rank rank(const struct layout *layout, size_t i)
{
    const struct column *columns = layout->header->columns, *column = &columns[i];

    if (i == layout->subject || is_name(layout, i))
        return INDISPENSABLE;
    if (i == 0 || list_has(layout->sort, column->name) ||
        is_called(layout, i, "change_pct p_value"))
        return IDENTIFYING;
    if (column->role != ROLE_LABEL)
        return is_same_cost(column->name, columns[layout->subject].name) ||
                       (int)i == header_inclusive(layout->header, NULL) ||
                       is_called(layout, i, "calls old new before after first last")
                   ? USEFUL
                   : MINOR_NUMBER;
    if (is_called(layout, i, "length line thread"))
        return is_called(layout, i, "line") && (int)i < layout->name_column ? IDENTIFYING : USEFUL;
    /* The labels before the name are what the rows are rows of, and a line needs its file. */
    if ((int)i < layout->name_column ||
        (is_called(layout, i, "file") && header_has(layout->header, "line")) ||
        is_called(layout, i, "start_address end_address snapshot source"))
        return IDENTIFYING;
    return column->meaning == MEANS_UNKNOWN || is_called(layout, i, "benchmark") ? USEFUL
                                                                                 : MINOR_LABEL;
}

static enum placement place(const struct layout *layout, size_t i)
{
    const struct column_layout *column = &layout->columns[i];

    if (column->placement == PLACE_HEADING && !column->varies &&
        is_called(layout, i, "snapshot source"))
        return column->has_values ? PLACE_CAPTION : PLACE_NOWHERE;
    if (column->placement != PLACE_COLUMN)
        return column->placement;
    if (i == 0 || layout->row_count == 0 || is_name(layout, i))
        return PLACE_COLUMN;
    if (!column->has_values)
        return PLACE_NOWHERE;
    if (layout->row_count == 1)
        return is_called(layout, i, "source") ? PLACE_CAPTION : PLACE_COLUMN;
    return column->varies || i == layout->subject ? PLACE_COLUMN : PLACE_CAPTION;
}

static size_t natural_width(const struct layout *layout, size_t i)
{
    const size_t title = strlen(layout->header->columns[i].name);
    const size_t cells = layout->columns[i].widest + layout->columns[i].unit_width;

    return cells > title ? cells : title;
}

static size_t used_width(const struct layout *layout)
{
    size_t used = (layout->has_shares ? SHARE_WIDTH + 1U : 0) +
                  (layout->has_gutter ? (size_t)GUTTER_WIDTH : 0) +
                  (layout->chart_width ? layout->chart_width + 1 : 0);

    for (size_t i = 0; i < layout->header->count; i++)
        if (layout->columns[i].placement == PLACE_COLUMN)
            used += layout->columns[i].width + COLUMN_GAP;
    return used - COLUMN_GAP;
}

/* Together the names get `width`, or half as much again if there are two. */
static void limit_names(struct layout *layout, size_t width)
{
    size_t count = 0;

    for (size_t i = 0; i < layout->header->count; i++)
        count += is_name(layout, i);
    for (size_t i = 0; i < layout->header->count; i++)
        if (is_name(layout, i))
            layout->columns[i].width =
                at_most(layout->columns[i].width, count > 1 ? width * 3 / 4 : width);
}

/* From the right, until the rest fits. */
static void drop_columns(struct layout *layout, enum rank wanted, size_t screen_width)
{
    size_t used = used_width(layout);

    for (size_t i = layout->header->count; i-- > 0 && used > screen_width;) {
        if (layout->columns[i].placement == PLACE_COLUMN && rank(layout, i) == wanted) {
            layout->columns[i].placement = PLACE_NO_ROOM;
            used -= layout->columns[i].width + COLUMN_GAP;
        }
    }
}

static void narrow_chart(struct layout *layout, size_t least, size_t screen_width)
{
    while (layout->chart_width > least && used_width(layout) > screen_width)
        layout->chart_width = least ? layout->chart_width - 1 : 0;
}

/* Each step gives up something dearer, and only as far as the table is still too wide. */
static void shrink(struct layout *layout, size_t screen_width)
{
    enum { GOOD_NAME = 36, FAIR_NAME = 28, POOR_NAME = 20, LEAST_NAME = 8 };

    limit_names(layout, screen_width / 2 > GOOD_NAME ? screen_width / 2 : GOOD_NAME);
    drop_columns(layout, MINOR_LABEL, screen_width);
    limit_names(layout, GOOD_NAME);
    drop_columns(layout, MINOR_NUMBER, screen_width);
    limit_names(layout, FAIR_NAME);
    narrow_chart(layout, layout->longest_series ? NARROWEST_SERIES : NARROWEST_BAR, screen_width);
    if (!layout->longest_series)
        narrow_chart(layout, 0, screen_width);
    drop_columns(layout, USEFUL, screen_width);
    limit_names(layout, POOR_NAME);
    narrow_chart(layout, 0, screen_width);
    limit_names(layout, LEAST_NAME);
    drop_columns(layout, IDENTIFYING, screen_width);
}

static size_t widest_chart(const struct layout *layout)
{
    if (layout->longest_series)
        return at_most(layout->longest_series, WIDE_SERIES);
    return layout->has_bars ? WIDE_BAR : 0;
}

/* Deals the spare columns out in rounds, to whatever is still narrower than it would like. */
static void widen(struct layout *layout, size_t spare)
{
    for (size_t before = 0; spare && spare != before;) {
        bool is_name_short = false;

        before = spare;
        for (size_t i = 0; i < layout->header->count; i++) {
            struct column_layout *column = &layout->columns[i];
            const size_t share = at_most(is_name(layout, i) ? NAME_WEIGHT : 1, spare);
            const size_t gain = at_most(share, natural_width(layout, i) - column->width);

            is_name_short |= is_name(layout, i) && gain && column->width < 3 * (size_t)WIDE_BAR;
            if (column->placement == PLACE_COLUMN) {
                column->width += gain;
                spare -= gain;
            }
        }
        if (spare && !is_name_short && layout->chart_width &&
            layout->chart_width < widest_chart(layout)) {
            layout->chart_width++;
            spare--;
        }
    }
}

void layout_fit(struct layout *layout, size_t screen_width)
{
    layout->name_column = find_name_column(layout);
    layout->chart_width = widest_chart(layout);
    for (size_t i = 0; i < layout->header->count; i++) {
        struct column_layout *column = &layout->columns[i];

        column->placement = place(layout, i);
        column->width = natural_width(layout, i);
        if (screen_width && column->has_text && !is_name(layout, i))
            column->width = at_most(column->width, NARROW_TEXT);
    }
    if (screen_width == 0)
        return;
    layout->chart_width =
        at_most(layout->chart_width, layout->longest_series ? NARROW_SERIES : NARROW_BAR);
    shrink(layout, screen_width);
    if (used_width(layout) < screen_width)
        widen(layout, screen_width - used_width(layout));
}
