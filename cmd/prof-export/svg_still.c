#include "prof-export/svg_still.h"

#include "draw/flame/look.h"
#include "draw/flame/plan.h"
#include "text/escape.h"

/* As in the scripts. */
enum { FRAME_HEIGHT = 20, NARROWEST_FRAME = 2, NARROWEST_LABEL = 24 };
static const double letter_width = 6.4;

enum { MOST_LEVELS = 300, MOST_BYTES = 800000, BYTES_PER_FRAME = 300, LONGEST_TITLE = 200 };

#define PLAIN_FILL "#dde2e9"
#define VANISHED_FILL "#a9e5cf"

struct still {
    struct buffer *out;
    const struct flame *flame;
    const struct flame_names *names;
    double span; /* the cost that fills the width */
    int top, bottom;
    struct buffer scratch;
};

/* The light colours of flame.css. */
static void put_shade(struct buffer *out, int shade)
{
    if (shade)
        put_format(out, "hsl(%d,90%%,%g%%)", shade > 0 ? 4 : 212, 96 - 6.5 * abs(shade));
    else
        put_string(out, PLAIN_FILL);
}

static void put_fill(const struct still *still, const struct call_tree *tree,
                     const struct flame_row *row, int hue)
{
    if (tree->old)
        put_shade(still->out, shade_of(row->cost, row->old));
    else if (still->flame->top_down->old)
        put_string(still->out, VANISHED_FILL);
    else if (hue == NO_HUE)
        put_string(still->out, PLAIN_FILL);
    else
        put_format(still->out, "hsl(%d,92%%,76%%)", hue);
}

static void put_title(const struct still *still, const struct call_tree *tree,
                      const struct flame_row *row, struct span name)
{
    put_string(still->out, "<title>");
    put_escaped(still->out, first_bytes(name, LONGEST_TITLE), ESCAPE_MARKUP);
    put_char(still->out, '\n');
    put_amount_and_share(still->out, still->flame->measure, row->cost, tree->whole);
    if (tree->old) {
        put_string(still->out, ", was ");
        put_amount(still->out, still->flame->measure, row->old);
    } else if (still->flame->top_down->old) {
        put_string(still->out, " vanished");
    }
    put_string(still->out, "</title>");
}

static void put_label(struct still *still, const struct flame_function *function, double width)
{
    const struct flame_label label = label_of(function, &still->scratch);

    put_string(still->out, "<text x=\"4\" y=\"14\">");
    if ((double)(label.scope.size + label.own.size + 1) * letter_width < width)
        put_escaped(still->out, label.scope, ESCAPE_MARKUP);
    put_escaped(still->out, label.own, ESCAPE_MARKUP);
    put_string(still->out, "</text>");
}

/* Each frame is an <svg> of its own, which clips its label. */
static void put_frame(struct still *still, const struct call_tree *tree,
                      const struct flame_row *row, double start)
{
    const struct flame_function function = describe_frame(still->names, row->frame);
    const double share = still->span > 0 ? (double)row->cost / still->span : 1;
    const int top = still->top + (int)row->depth * FRAME_HEIGHT;

    if (share * STILL_WIDTH < NARROWEST_FRAME)
        return;
    put_format(still->out, "<svg x=\"%.3f%%\" width=\"%.3f%%\" y=\"%d\" height=\"%d\">",
               start > 0 ? start * 100 / still->span : 0, share * 100, top, FRAME_HEIGHT - 1);
    put_title(still, tree, row, function.name);
    put_string(still->out, "<rect width=\"100%\" height=\"100%\" stroke=\"#fff\" fill=\"");
    put_fill(still, tree, row, hue_of(function.name));
    put_string(still->out, "\"/>");
    if (share * STILL_WIDTH >= NARROWEST_LABEL)
        put_label(still, &function, share * STILL_WIDTH);
    put_string(still->out, "</svg>\n");
    if (top + FRAME_HEIGHT > still->bottom)
        still->bottom = top + FRAME_HEIGHT;
}

static void put_tree(struct still *still, const struct folded_tree *folded, double left)
{
    double starts[MOST_LEVELS + 3] = {left}; /* of the next frame, by depth */

    for (size_t i = 0; i < folded->count; i++) {
        const struct flame_row *row = &folded->rows[i];

        put_frame(still, folded->tree, row, starts[row->depth]);
        starts[row->depth + 1] = starts[row->depth];
        starts[row->depth] += (double)row->cost;
    }
}

static void put_legend(struct buffer *out, int top)
{
    enum { KEY_WIDTH = 96, VANISHED = INT8_MAX };
    static const struct {
        const char *text;
        int shade;
    } keys[] = {{"\u221250%", -4}, {"\u221210%", -2},  {"same", 0},
                {"+10%", 2},       {"+50% or new", 4}, {"vanished", VANISHED}};

    for (int i = 0; i < (int)COUNT_OF(keys); i++) {
        put_format(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"",
                   8 + i * KEY_WIDTH, top, KEY_WIDTH - 1, FRAME_HEIGHT - 1);
        if (keys[i].shade == VANISHED)
            put_string(out, VANISHED_FILL);
        else
            put_shade(out, keys[i].shade);
        put_format(out, "\"/><text x=\"%d\" y=\"%d\">%s</text>\n", 12 + i * KEY_WIDTH, top + 14,
                   keys[i].text);
    }
}

static struct fold_limits limits_for(const struct flame *flame, const struct flame_names *names)
{
    const double narrowest = 100.0 * NARROWEST_FRAME / STILL_WIDTH;
    const struct stack_settings *asked = &flame->folding;

    return (struct fold_limits){
        asked->min_share > narrowest ? asked->min_share : narrowest,
        asked->max_depth && asked->max_depth < MOST_LEVELS ? asked->max_depth : MOST_LEVELS,
        MOST_BYTES, BYTES_PER_FRAME, &names->frames};
}

int put_still_flame(struct buffer *out, const struct flame *flame, const struct flame_names *names,
                    enum tree_direction direction, int top)
{
    struct still still = {out, flame, names, .top = top};
    struct flame_plan plan;

    if (flame->top_down->old) {
        put_legend(out, top);
        still.top += FRAME_HEIGHT * 3 / 2;
    }
    flame_plan_open(&plan, flame, direction, limits_for(flame, names));
    still.span = (double)plan.present.tree->total + (double)plan.losses.total;
    put_tree(&still, &plan.present, 0);
    put_tree(&still, &plan.vanished, (double)plan.present.tree->total);
    if (plan.note.size) {
        still.bottom += FRAME_HEIGHT;
        put_format(out, "<text x=\"8\" y=\"%d\">%s</text>\n", still.bottom - 4,
                   buffer_string(&plan.note));
    }
    flame_plan_close(&plan);
    buffer_free(&still.scratch);
    return still.bottom;
}
