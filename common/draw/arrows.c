#include "draw/arrows.h"

#include "base/memory.h"

void gutter_add_jump(struct gutter *gutter, size_t line, size_t target)
{
    if (target == line)
        return;
    RESERVE(gutter->arrows, gutter->capacity, gutter->count + 1);
    gutter->arrows[gutter->count++] = target > line ? (struct arrow){line, target, 0, true}
                                                    : (struct arrow){target, line, 0, false};
}

/* Of two arrows from one line, the longer goes outside. */
static int compare_arrows(const void *first, const void *second)
{
    const struct arrow *a = first, *b = second;

    if (a->top != b->top)
        return a->top < b->top ? -1 : 1;
    if (a->bottom != b->bottom)
        return a->bottom > b->bottom ? -1 : 1;
    return a->leads_down - b->leads_down;
}

void gutter_choose_lanes(struct gutter *gutter)
{
    size_t free_from[MOST_LANES] = {0}, kept = 0;

    if (gutter->count)
        qsort(gutter->arrows, gutter->count, sizeof *gutter->arrows, compare_arrows);

    for (size_t i = 0; i < gutter->count; i++) {
        struct arrow arrow = gutter->arrows[i];

        while (arrow.lane < MOST_LANES && free_from[arrow.lane] > arrow.top)
            arrow.lane++;
        if (arrow.lane == MOST_LANES)
            continue;
        free_from[arrow.lane] = arrow.bottom + 1;
        gutter->width += arrow.lane == gutter->width;
        gutter->arrows[kept++] = arrow;
    }
    gutter->count = kept;
}

static const char *glyph(const struct arrow *arrow, size_t line, bool has_unicode)
{
    if (!arrow || line > arrow->bottom)
        return " ";
    if (line == arrow->top && arrow->leads_down)
        return has_unicode ? "\u256d" : "/";
    if (line == arrow->top)
        return has_unicode ? "\u2197" : "^";
    if (line == arrow->bottom && arrow->leads_down)
        return has_unicode ? "\u2198" : "v";
    if (line == arrow->bottom)
        return has_unicode ? "\u2570" : "\\";
    return has_unicode ? "\u2502" : "|";
}

void put_gutter(struct buffer *out, struct gutter *gutter, size_t line)
{
    for (; gutter->next < gutter->count && gutter->arrows[gutter->next].top <= line; gutter->next++)
        gutter->lanes[gutter->arrows[gutter->next].lane] = &gutter->arrows[gutter->next];
    for (size_t lane = 0; lane < gutter->width; lane++)
        put_string(out, glyph(gutter->lanes[lane], line, gutter->has_unicode));
}

void gutter_close(struct gutter *gutter)
{
    free(gutter->arrows);
}
