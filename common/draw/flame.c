/* Writes the FlameGraph of frames.js. */
#include "draw/flame.h"

#include "draw/flame/hidden.h"
#include "draw/flame/look.h"
#include "draw/flame/names.h"
#include "draw/flame/plan.h"
#include "text/number.h"

enum { BYTES_PER_FRAME = 10, BYTES_PER_CHANGE = 4 };

static const unsigned char style[] = {
#include "common/draw/flame/flame.css.inc"
};
static const unsigned char script[] = {
#include "common/draw/flame/basics.js.inc"
#include "common/draw/flame/frames.js.inc"
#include "common/draw/flame/readout.js.inc"
#include "common/draw/flame/search.js.inc"
#include "common/draw/flame/view.js.inc"
};

void put_flame_style(struct buffer *out)
{
    put_bytes(out, style, sizeof style);
}

void put_flame_script(struct buffer *out)
{
    put_bytes(out, script, sizeof script);
}

/* A number of JSON's holds only 53 bits, so a greater one is a string. */
static void put_number(struct buffer *out, const char *before, int64_t number)
{
    const char *quote = number >= INT64_C(1) << 53 ? "\"" : "";

    put_string(out, before);
    put_string(out, quote);
    put_integer(out, number, 0);
    put_string(out, quote);
}

static void put_rows(struct buffer *out, struct flame_names *names,
                     const struct folded_tree *folded)
{
    for (size_t i = 0; i < folded->count; i++) {
        const struct flame_row *row = &folded->rows[i];

        put_number(out, i ? "," : "", row->depth);
        put_number(out, ",", flame_name_id(names, row->frame));
        put_number(out, ",", row->cost);
        if (folded->tree->old) {
            put_number(out, ",", row->old);
            put_number(out, ",", shade_of(row->cost, row->old));
        }
    }
}

static void put_plan(struct buffer *out, struct flame_names *names, const struct flame_plan *plan)
{
    put_format(out,
               "{\"isEstimate\":%s,\"note\":", plan->present.tree->is_estimate ? "true" : "false");
    put_embedded_string(out, buffer_span(&plan->note));
    put_string(out, ",\n\"present\":[");
    put_rows(out, names, &plan->present);
    put_string(out, "],\n\"vanished\":[");
    put_rows(out, names, &plan->vanished);
    put_string(out, "]}");
}

static size_t bytes_used(const struct buffer *json, const struct flame_names *names)
{
    return json->size + names->json.size + names->places_json.size;
}

static size_t room_until(size_t end, const struct buffer *json, const struct flame_names *names)
{
    return bytes_used(json, names) < end ? end - bytes_used(json, names) : 0;
}

static void put_hidden_functions(struct buffer *out, struct flame_names *names,
                                 const struct flame *flame, const struct folded_tree *folded,
                                 size_t room)
{
    const size_t end = bytes_used(out, names) + room;
    size_t count, i;
    struct hidden_function *functions = list_hidden_functions(flame, folded, &count);

    put_string(out, ",\n\"hidden\":[");
    for (i = 0; i < count && room_until(end, out, names); i++) {
        put_number(out, i ? ",[" : "[", flame_name_id(names, functions[i].frame));
        put_number(out, ",", functions[i].self);
        put_number(out, ",", functions[i].inclusive);
        put_number(out, ",", functions[i].hidden);
        put_char(out, ']');
    }
    put_number(out, "],\"unlisted\":", (int64_t)(count - i));
    free(functions);
}

static void put_facts(struct buffer *out, const struct flame *flame)
{
    struct buffer unit = {0};

    put_unit(&unit, flame->measure.name);
    put_string(out, "{\"unit\":");
    put_embedded_string(out, buffer_span(&unit));
    put_number(out, ",\"scale\":", flame->measure.scale);
    put_number(out, ",\"whole\":", flame->top_down->whole);
    put_format(out, ",\"isComparison\":%s", flame->top_down->old ? "true" : "false");
    buffer_free(&unit);
}

/* Top down gets half of the room, then the search and bottom up share what is left. */
void put_flame_graph(struct buffer *out, struct flame_names *names, const struct flame *flame)
{
    struct buffer json = {0};
    const size_t end = bytes_used(&json, names) + flame->most_bytes;
    struct fold_limits limits = {
        flame->folding.min_share, flame->folding.max_depth, flame->most_bytes / 2,
        BYTES_PER_FRAME + (flame->top_down->old ? BYTES_PER_CHANGE : 0), &names->frames};
    struct flame_plan plan;

    put_facts(&json, flame);
    flame_plan_open(&plan, flame, TOP_DOWN, limits);
    put_string(&json, ",\n\"down\":");
    put_plan(&json, names, &plan);
    put_hidden_functions(&json, names, flame, &plan.present,
                         room_until(end, &json, names) / 4 * (flame->bottom_up ? 3 : 4));
    flame_plan_close(&plan);
    if (flame->bottom_up) {
        limits.bytes = room_until(end, &json, names);
        flame_plan_open(&plan, flame, BOTTOM_UP, limits);
        put_string(&json, ",\n\"up\":");
        put_plan(&json, names, &plan);
        flame_plan_close(&plan);
    }
    put_char(&json, '}');
    put_span(out, buffer_span(&json));
    buffer_free(&json);
}
