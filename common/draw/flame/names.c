#include "draw/flame/names.h"

#include "draw/flame/look.h"
#include "text/escape.h"
#include "text/number.h"

void put_embedded_string(struct buffer *out, struct span text)
{
    put_char(out, '"');
    for (const char *end; (end = span_find(text, "]]>"));
         text = span_between(end + strlen("]]>"), span_end(text))) {
        put_escaped(out, span_between(text.data, end), ESCAPE_JSON);
        put_string(out, "]]\\u003e");
    }
    put_escaped(out, text, ESCAPE_JSON);
    put_char(out, '"');
}

static void put_text_field(struct buffer *out, struct span text)
{
    put_char(out, ',');
    put_embedded_string(out, text);
}

static void put_number_field(struct buffer *out, int64_t number)
{
    put_char(out, ',');
    put_integer(out, number, 0);
}

static uint32_t place_id(struct flame_names *names, struct span place)
{
    const size_t count = names->places.count;
    const uint32_t id = names_add(&names->places, place.size ? place : SPAN(""));

    if (id == count) {
        put_string(&names->places_json, count ? "," : "");
        put_embedded_string(&names->places_json, names->places.items[id]);
    }
    return id;
}

/* A FlameName of frames.js. */
static void add_name(struct flame_names *names, struct span frame)
{
    const struct flame_function function = describe_frame(names, frame);
    const struct flame_label label = label_of(&function, &names->scratch);
    struct buffer *out = &names->json;

    put_string(out, out->size ? ",\n[" : "[");
    put_embedded_string(out, first_bytes(function.name, LONGEST_FLAME_NAME));
    put_text_field(out, label.scope);
    put_text_field(out, span_equal(label.own, function.name) ? SPAN("") : label.own);
    put_number_field(out, hue_of(function.name));
    put_number_field(out, place_id(names, function.file));
    put_number_field(out, place_id(names, function.object));
    put_text_field(out, function.signature);
    put_text_field(out, function.anchor);
    put_char(out, ']');
}

uint32_t flame_name_id(struct flame_names *names, struct span frame)
{
    const size_t count = names->frames.count;
    const uint32_t id = names_add(&names->frames, frame);

    if (id == count)
        add_name(names, frame);
    return id;
}

void put_flame_names(struct buffer *out, const struct flame_names *names)
{
    put_string(out, "{\"functions\":[");
    put_span(out, buffer_span(&names->json));
    put_string(out, "],\n\"places\":[");
    put_span(out, buffer_span(&names->places_json));
    put_string(out, "]}");
}

void flame_names_free(struct flame_names *names)
{
    names_free(&names->frames);
    names_free(&names->places);
    buffer_free(&names->json);
    buffer_free(&names->places_json);
    buffer_free(&names->scratch);
}
