#include "draw/flame.h"

#include "text/escape.h"
#include "text/lex.h"
#include "text/number.h"
#include "text/shorten.h"

/* As in flame.js. */
enum { FRAME_HEIGHT = 20, NARROWEST_FRAME = 2, NARROWEST_LABEL = 24, MOST_LEVELS = 300 };
enum { NO_HUE = -1, FIRST_HUE = 4, HUES = 46, PERCENT_DECIMALS = 4 };

static const unsigned char style[] = {
#include "common/draw/flame.css.inc"
};
static const unsigned char script[] = {
#include "common/draw/flame.js.inc"
};

void put_flame_style(struct buffer *out)
{
    put_bytes(out, style, sizeof style);
}

void put_flame_script(struct buffer *out)
{
    put_bytes(out, script, sizeof script);
}

/* The same warm hue for a whole class or namespace. Names in brackets are no functions. */
static int hue_of(struct span name)
{
    uint32_t hash = 0, scope_hash = 0;

    if (span_starts(name, "(") && span_ends(name, ")"))
        return NO_HUE;
    for (size_t i = 0; i < name.size && (name.data[i] != '(' || i == 0); i++) {
        if (name.data[i] == '.' || name.data[i] == ':')
            scope_hash = hash;
        hash = (hash * 31 + (unsigned char)name.data[i]) % 9973;
    }
    return FIRST_HUE + (int)((scope_hash ? scope_hash : hash) % HUES);
}

static void put_number(struct buffer *out, const char *before, int64_t value)
{
    put_string(out, before);
    put_integer(out, value, 0);
}

static void put_name(struct buffer *out, const struct flame *flame, struct span name)
{
    put_string(out, "[\"");
    /* JSON's escapes hide <, but "]]>" would still end a CDATA section. */
    for (struct span rest = name; rest.size;) {
        const bool has_angle = span_find_byte(rest, '>') != NULL;

        put_escaped(out, lex_until(&rest, '>'), ESCAPE_JSON);
        put_string(out, has_angle ? "\\u003e" : "");
    }
    put_string(out, "\",\"");
    if (flame->put_anchor)
        flame->put_anchor(out, name, flame->context);
    put_number(out, "\",", hue_of(name));
    put_number(out, ",", (int64_t)(name.size - without_package(name).size));
    put_char(out, ']');
}

/* A cost is a string, because a number of JSON's holds only 53 bits. */
static void put_node(struct buffer *out, const struct flame *flame, int64_t depth, int64_t name,
                     int64_t cost)
{
    put_number(out, depth ? ",[" : "[", depth);
    put_number(out, ",", name);
    put_string(out, ",\"");
    put_decimal(out, (struct decimal){cost, flame->measure.scale}, 0);
    put_string(out, "\"]");
}

void put_flame_data(struct buffer *out, const struct flame *flame)
{
    const struct call_tree *tree = flame->tree;

    put_string(out, "{\"unit\":\"");
    put_unit(out, flame->measure.name);
    put_string(out, "\",\"names\":[");
    put_name(out, flame, SPAN(ALL_NAME));
    for (uint32_t i = 0; i < tree->frame_count; i++) {
        put_string(out, ",\n");
        put_name(out, flame, tree->frames[i]);
    }
    put_string(out, "],\n\"nodes\":[");
    put_node(out, flame, 0, 0, tree->total);
    for (const struct branch *branch = tree->branches; branch < tree->branches + tree->count;
         branch++)
        put_node(out, flame, branch->depth + 1LL, branch->frame + 1LL, branch->inclusive);
    put_string(out, "]}");
}

/* Each frame is an <svg> of its own, which clips its name at any width. */
static void put_frame(struct buffer *out, const struct flame *flame, struct span name,
                      const struct branch *branch, int64_t start, int top)
{
    const int64_t total = flame->tree->total;
    const double share = total ? (double)branch->inclusive / (double)total : 1;

    if (share * FLAME_STILL_WIDTH < NARROWEST_FRAME || branch->depth > MOST_LEVELS)
        return;
    put_string(out, "<svg x=\"");
    put_fixed(out, total ? (double)start * 100 / (double)total : 0, 0, PERCENT_DECIMALS);
    put_string(out, "%\" width=\"");
    put_fixed(out, share * 100, 0, PERCENT_DECIMALS);
    put_number(out, "%\" y=\"", top + (int64_t)branch->depth * FRAME_HEIGHT);
    put_number(out, "\" height=\"", FRAME_HEIGHT - 1);
    put_string(out, "\"><title>");
    put_escaped(out, name, ESCAPE_MARKUP);
    put_char(out, '\n');
    put_amount_and_share(out, flame->measure, branch->inclusive, total);
    put_string(out, ", self ");
    put_amount(out, flame->measure, branch->self);
    put_string(out, "</title><rect width=\"100%\" height=\"100%\" stroke=\"#fff\" fill=\"");
    if (hue_of(name) == NO_HUE)
        put_string(out, "#dde2e9");
    else
        put_format(out, "hsl(%d,92%%,76%%)", hue_of(name));
    put_string(out, "\"/><text x=\"4\" y=\"14\">");
    if (share * FLAME_STILL_WIDTH >= NARROWEST_LABEL)
        put_escaped(out, without_package(name), ESCAPE_MARKUP);
    put_string(out, "</text></svg>\n");
}

void put_flame_still(struct buffer *out, const struct flame *flame, int top)
{
    const struct call_tree *tree = flame->tree;
    int64_t *starts = ecalloc((size_t)tree->height + 1, sizeof *starts); /* of the next, by depth */

    put_frame(out, flame, SPAN(ALL_NAME), &(struct branch){.inclusive = tree->total}, 0, top);
    for (size_t i = 0; i < tree->count; i++) {
        struct branch branch = tree->branches[i];
        const int64_t start = starts[branch.depth];

        starts[branch.depth] += branch.inclusive;
        starts[++branch.depth] = start;
        put_frame(out, flame, tree->frames[branch.frame], &branch, start, top);
    }
    free(starts);
}

int flame_still_height(const struct flame *flame)
{
    const uint32_t height = flame->tree->height;

    return (int)((height < MOST_LEVELS ? height : MOST_LEVELS) + 1) * FRAME_HEIGHT;
}
